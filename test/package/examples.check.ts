import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { standInModel } from '../../examples/agents/support/stand-in.js';
import { folder } from '../support/folder.js';
import { serve } from '../support/server.js';
import { checkout } from './project.js';

/** No key and no tracing setting gets through, so an example can reach only its stand-in. */
async function environment() {
  const kept = Object.entries(process.env).filter(([name]) => !/^(LANGSMITH|LANGCHAIN|OPENAI|ANTHROPIC)_/.test(name));
  return { ...Object.fromEntries(kept), OPENAI_AGENTS_DISABLE_TRACING: '1', XDG_DATA_HOME: await folder() };
}

const agents = readdirSync(join(checkout, 'examples/agents')).filter((name) => name.endsWith('.ts'));

test.each(agents)('examples/agents/%s completes its task with no key', async (name) => {
  const options = { cwd: checkout, env: await environment(), extendEnv: false };
  const { stdout } = await execa('node', ['--import', 'tsx', `examples/agents/${name}`], options);
  expect(stdout).toBe("The order's number is 1042.");
});

test.each([
  ['anthropic.ts', 'ANTHROPIC'],
  ['by-hand.ts', 'OPENAI'],
])('examples/agents/%s uses the key and the server that %s variables name', async (name, vendor) => {
  const keys: unknown[] = [];
  const api = await serve({
    '*': (request, response) => {
      keys.push(request.headers['x-api-key'] ?? request.headers.authorization);
      standInModel(() => 'Hello')(request, response);
    },
  });
  const env = { ...(await environment()), [`${vendor}_API_KEY`]: 'dummy-key', [`${vendor}_BASE_URL`]: api.url };

  const options = { cwd: checkout, env, extendEnv: false };
  const { stdout } = await execa('node', ['--import', 'tsx', `examples/agents/${name}`, 'Say hello.'], options);

  expect(stdout).toBe('Hello');
  expect(keys).toEqual([expect.stringContaining('dummy-key')]);
});

test.each(['ai-sdk', 'langchain', 'openai-agents'])(
  'require() loads tabwarden/%s beside its framework',
  async (name) => {
    const code = `console.log(typeof require('tabwarden/${name}').browserTools)`;
    const { stdout } = await execa('node', ['--input-type=commonjs', '--eval', code], { cwd: checkout });
    expect(stdout).toBe('function');
  },
);

test('examples/mcp-server.ts serves under its own policy', async () => {
  const client = new Client({ name: 'test', version: '1' });
  const args = ['--import', 'tsx', 'examples/mcp-server.ts'];
  await client.connect(new StdioClientTransport({ command: 'node', args, cwd: checkout, env: await environment() }));
  onTestFinished(() => client.close());

  const result = await client.callTool({ name: 'open_browser_page', arguments: { url: 'http://denied.test/' } });

  expect(result._meta?.['tabwarden/result']).toMatchObject({ status: 'denied_by_policy' });
});
