import { resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { folder } from '../support/folder.js';

export const CLI = resolve(import.meta.dirname, '../../dist/cli.js');

/** Runs the built command to its end, with stdin closed. */
export function tabwarden(args: string[], env: Record<string, string | undefined> = {}) {
  return execa(process.execPath, [CLI, ...args], { env, input: '', reject: false });
}

/** A client with no elicitation, connected to `tabwarden mcp`. */
export async function connect(flags: string[], options: { env?: Record<string, string>; cwd?: string } = {}) {
  const dataDir = flags.includes('--data-dir') ? [] : ['--data-dir', await folder()];
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp', ...dataDir, ...flags],
      cwd: options.cwd,
      env: { ...(process.env as Record<string, string>), ...options.env },
      stderr: 'ignore',
    }),
  );
  onTestFinished(() => client.close());
  return {
    close: () => client.close(),
    toolNames: async () => (await client.listTools()).tools.map(({ name }) => name),
    async call(name: string, args: Record<string, unknown>) {
      const { content, _meta } = await client.callTool({ name, arguments: args });
      const outcome = _meta?.['tabwarden/result'] as { status: string; pageId?: string };
      return { ...outcome, text: content[0]?.type === 'text' ? content[0].text : '' };
    },
  };
}
