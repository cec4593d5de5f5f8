import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { messageOf } from '../common/failure.js';
import { deferred } from '../common/waiting.js';
import type { ConfirmRequest } from '../index.js';
import { createMcpServer } from '../mcp/index.js';
import type { Values } from './flags.js';
import type { MCP_FLAGS } from './mcp-flags.js';
import { launchFromFlags } from './mcp-session.js';

/** Serves until the client goes or a signal comes. Stdout carries the protocol, so all else goes to stderr. */
export async function mcp(flags: Values<typeof MCP_FLAGS>): Promise<number> {
  const report = (error: unknown): void => console.error(`tabwarden: ${messageOf(error)}`);
  const session = await launchFromFlags(flags);
  session.on('error', report);

  const transport = new ClosingTransport();
  const server = serveStdio(() => createMcpServer(session, { howToAllow }), { transport, onerror: report });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => server.close());
  if (process.stdin.isTTY) console.error('tabwarden: waiting for an MCP client on stdin. Ctrl+C ends it.');

  await transport.closed.promise;
  await session.close();
  return 0;
}

function howToAllow({ tool, canRemember }: ConfirmRequest): string {
  if (!canRemember) return 'Only a person can answer this question, so it needs a client that has elicitation.';
  return `Tell the user to add "--allow ${tool}" or "--allow-everything" to the arguments of "tabwarden mcp".`;
}

/** `serveStdio` takes the transport's `onclose` for itself, and does not say when the connection ends. */
class ClosingTransport extends StdioServerTransport {
  readonly closed = deferred();

  override async close(): Promise<void> {
    await super.close().finally(this.closed.resolve);
  }
}
