import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { BrowserSession, PolicyEngine } from 'tabwarden';
import { askMcpClient, createMcpServer } from 'tabwarden/mcp';

const session = await BrowserSession.launch({
  policy: new PolicyEngine({ network: { filter: true, allowedDomains: ['localhost', '127.0.0.1'] } }),
  confirm: askMcpClient,
});
serveStdio(() => createMcpServer(session));
process.stdin.once('end', () => session.close());
