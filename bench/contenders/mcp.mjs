import { join } from 'node:path';

/** A file of an installed peer. */
export function peerFile(path) {
  return join(import.meta.dirname, '../node_modules', path);
}

/** Starts an MCP server on Node and gives the parts of a driver that all such servers share. */
export async function connect({ args, cwd, env }) {
  // Imported late, because the client is installed with the peers.
  const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
  const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js');
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: 'ignore' });
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport);
  return {
    async call(name, input) {
      const { content, isError } = await client.callTool({ name, arguments: input }, undefined, { timeout: 300_000 });
      const text = content.map((part) => part.text).join('\n');
      if (isError) throw new Error(`${name} failed: ${text}`);
      return text;
    },
    definitions: async () => describeTools((await client.listTools()).tools),
    pid: async () => transport.pid,
    close: () => client.close(),
  };
}

/** Tool definitions as they are sent to a model. */
export function describeTools(tools) {
  return JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));
}
