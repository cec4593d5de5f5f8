import { expect, test } from 'vitest';
import { open } from '../support/session.js';
import { reply } from './support.js';

test("a failed request's id leads to what was sent and what came back, after a reload too", async () => {
  const { call, ref, session, pageId } = await open({
    '/': `<script>document.cookie = 'sid=dummy-cookie'</script><button onclick="fetch('/api/signup', {
      method: 'POST', headers: { authorization: 'Bearer dummy-token', 'x-trace': 'abc' },
      body: JSON.stringify({ email: 'ann', password: 'dummy-password' }) }).then((answer) => answer.json())">Send</button>`,
    '/api/signup': reply(422, 'application/json', '{"error":"email is invalid"}', { 'set-cookie': 'new=dummy-new' }),
  });
  const { text, data } = await session.clickElement({ pageId, ref: ref('button "Send"') });
  const id = data.events[0]?.requestId;
  expect(text).toContain(`/api/signup HTTP 422 [${id}]`);
  await call('navigate_page', { type: 'reload' });
  expect((await call('read_network')).text).toMatch(
    new RegExp(`^${id} POST /api/signup 422 application/json 28 B \\d+ ms$`, 'm'),
  );
  const details = await call('read_network', { id });
  expect(details.text).toMatch(/x-trace: abc.*"email":"ann","password":"\[redacted\]".*"email is invalid"/s);
  expect(JSON.stringify(details)).not.toContain('dummy');
  expect((await call('read_network', { id: 'r999' })).code).toBe('not_found');
  expect((await call('read_network', { id: 'e4' })).status).toBe('invalid_call');
});

test('binary and huge bodies are described, long ones come in parts, and redirects and pending requests are listed', async () => {
  const long = Array.from({ length: 3000 }, (_, n) => n).join();
  const { page, session, pageId } = await open({
    '/': 'Page',
    '/binary': reply(200, 'application/octet-stream', Buffer.alloc(2048, 1)),
    '/huge': reply(200, 'text/plain', 'x'.repeat(3_000_000)),
    '/long': reply(200, 'text/plain', long),
    '/moved': reply(302, 'text/plain', '', { location: '/long' }),
    '/never': () => {},
  });
  await page.evaluate(`fetch('/never'); Promise.all([fetch('/binary'), fetch('/moved'),
    fetch('/huge', { method: 'POST', body: 'y'.repeat(2 ** 20) })].map(async (answer, at) => void (await (await answer)[at === 0 ? 'blob' : 'text']())))`);
  const list = async () => (await session.readNetwork({ pageId })).text;
  await expect.poll(async () => (await list()).match(/pending/g)).toHaveLength(1);
  expect(await list()).toMatch(/GET \/never pending.*GET \/moved 302 to \/long/s);
  const details = async (query: string, cursor?: string) => {
    const id = (await session.readNetwork({ pageId, query })).data.requests.at(-1)?.id;
    return session.readNetwork({ pageId, id, cursor });
  };
  expect((await details('/binary')).text).toContain('Response body: 2 KB of binary data.');
  expect((await details('/huge')).text).toMatch(/Request body: 1\.0 MB, not shown.*Response body: 2\.9 MB, more than/s);
  const first = await details('/long');
  expect(first.text).not.toContain('2999');
  expect((await details('/long', first.data.cursor)).text).toContain('2998,2999');
});

test('a flood of requests is capped and counted, and pushes out no failure', async () => {
  const { page, session, pageId } = await open({ '/': 'Page', '/bad': reply(500, 'text/plain', 'broke'), '*': 'ok' });
  await page.evaluate(`(async () => {
    await (await fetch('/bad')).text();
    const blob = URL.createObjectURL(new Blob(['ok']));
    await Promise.all(Array.from({ length: 520 }, () => fetch(blob)));
  })()`);
  const { data, text } = await session.readNetwork({ pageId, query: 'failed' });
  expect(text).toContain('dropped 21 older requests');
  expect((await session.readNetwork({ pageId, id: data.requests[0]?.id })).text).toContain('broke');
});

test('a body that the page never reads is shown, and so is the start of a stream', async () => {
  const { page, call } = await open({
    '/': 'Page',
    '/refused': reply(422, 'application/json', '{"error":"too short","password":"dummy-password"}', {
      'cache-control': 'no-store',
    }),
    '/stream': (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/plain' }).write('first part'.repeat(200)),
  });
  await page.evaluate(async () => {
    window.kept = [await fetch('/refused'), await fetch('/stream')];
  });
  const details = async (query: string) => {
    const [request] = (await call('read_network', { query })).data.requests;
    return (await call('read_network', { id: request.id })).text;
  };
  await expect.poll(() => details('refused')).toContain('{"error":"too short","password":"[redacted]"}');
  expect(await details('refused')).toContain('too short');
  await expect.poll(() => details('stream')).toContain('Response body so far:\n  first part');
});
