import { workspaceTools } from 'tabwarden/workspace';
import { afterEach, expect, test, vi } from 'vitest';
import { folder } from '../support/folder.js';
import { launch } from '../support/session.js';

afterEach(() => vi.unstubAllEnvs());

const CREDENTIALS = {
  ANTHROPIC_API_KEY: 'dummy-7Hq2Lm9Xw4',
  GH_TOKEN: 'dummy-token',
  PGPASSWORD: 'sunflower',
  MYSQL_PWD: 'dummy-pw-1',
  STRIPE_KEY_LIVE_SECRET: 'dummy-2',
  API_KEY_STAGING: 'dummy-3',
  SECRET_KEY_BASE: 'dummy-4',
  AWS_ACCESS_KEY_ID: 'dummy-5',
  npm_config__authToken: 'dummy-6',
  MAILGUN_KEY: 'dummy-7',
  DATABASE_URL: 'postgres://shop:dummy-8@127.0.0.1/shop',
  SHOP_DB: 'Server=127.0.0.1;User Id=shop;Password=dummy-9',
  DEPLOYER: `ghp_${'a1B2'.repeat(9)}`,
};
const ORDINARY = {
  TITLE: 'Shop',
  REDIS_URL: 'redis://127.0.0.1:6379',
  MAX_TOKENS: '4096',
  TOKEN_TTL: '3600',
  TOKENIZERS_PARALLELISM: 'false',
  AUTH_URL: 'http://127.0.0.1:3000/auth',
  PASSWORD_MIN_LENGTH: '12',
  GIT_AUTHOR_NAME: 'Ann',
  KEYBOARD_LAYOUT: 'us',
  STRIPE_PUBLISHABLE_KEY: 'pk_test_dummy',
  XDG_SESSION_ID: '4',
};
const NAMES = Object.keys({ ...CREDENTIALS, ...ORDINARY });

async function project(script: string) {
  for (const [name, value] of Object.entries({ ...CREDENTIALS, ...ORDINARY })) vi.stubEnv(name, value);
  return folder({ 'package.json': '{"scripts":{"dev":"node server.cjs"}}', 'server.cjs': script });
}

const LIST_NAMES = `const server = require('http').createServer((_, response) => {
  response.setHeader('content-type', 'text/html');
  response.end('<p>' + ${JSON.stringify(NAMES)}.filter((name) => name in process.env).join(' '));
}).listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;

test("a preview's server gets the host's ordinary variables, and only the credentials that the host names", async () => {
  const session = await launch({ workspace: { root: await project(LIST_NAMES) }, preview: { passEnv: ['GH_TOKEN'] } });
  const { pageId } = await session.openLocalPreview({ path: '.' });
  expect((await session.page(pageId).innerText('p')).split(' ')).toEqual(['GH_TOKEN', ...Object.keys(ORDINARY)]);
});

test('a server that fails is reported with the names that were held back', async () => {
  const root = await project(`if (!process.env.MAILGUN_KEY) throw new Error('Set MAILGUN_KEY');`);
  const { text, code } = await (await launch({ workspace: { root } })).call('open_local_preview', { path: '.' });
  expect(code).toBe('server_exited');
  expect(text).toMatch(/held back: MAILGUN_KEY, .*ANTHROPIC_API_KEY.*--pass-env/);
  expect(text).not.toContain('TITLE');
});

test('a command gets no credentials either, and is told so when that may matter', async () => {
  const tools = [workspaceTools({ terminal: { passEnv: ['MYSQL_PWD'] } })];
  const session = await launch({ workspace: { root: await project('') }, tools });
  const run = async (command: string) => (await session.call('run_in_terminal', { command })).text;
  expect(await run('test -n "$MYSQL_PWD" && test -n "$TITLE"')).toBe('Exit code 0. No output.');
  expect(await run('test -n "$GH_TOKEN"')).toMatch(/^Exit code 1.*held back: .*GH_TOKEN.*terminal.passEnv/);
  expect(await run('false')).toBe('Exit code 1. No output.');
});
