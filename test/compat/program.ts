// Written against the first release. It must go on compiling and running as it is: add another file, and change nothing here.
import assert from 'node:assert/strict';
import {
  type ActivityEvent,
  BrowserSession,
  defineTool,
  memoryStorage,
  PolicyEngine,
  parseSettings,
  SnapshotDiffer,
  summarizeActivity,
  ToolError,
  ToolFailure,
} from 'tabwarden';
import { browserTools, runToolUses } from 'tabwarden/anthropic';
import { chatTools } from 'tabwarden/openai';
import { workspaceTools } from 'tabwarden/workspace';
import { z } from 'zod';

const policy = new PolicyEngine(parseSettings('{ "chat.agent.networkFilter": false }').policy);
assert.deepEqual(Object.keys(policy.decide({ tool: 'open_browser_page', url: 'https://a.test/' })), [
  'effect',
  'reason',
  'rule',
]);
assert.equal(new PolicyEngine({ mode: 'plan' }).decide({ tool: 'submit_plan' }).effect, 'allow');
assert.equal(new PolicyEngine({ mode: 'ask' }).decide({ tool: 'read_console', effect: 'read' }).effect, 'allow');

// Later releases have tools of these names.
const tools = ['read_console', 'read_network', 'inspect_element', 'check_page', 'run_steps', 'export_test'].map(
  (name) =>
    defineTool({
      name,
      description: 'Ours.',
      input: z.object({ fail: z.boolean().optional() }),
      effect: 'read',
      run({ fail }) {
        if (fail) throw new ToolFailure('timeout', 'Too slow.');
        return { text: 'Ours ran.' };
      },
    }),
);

const session = await BrowserSession.launch({
  workspace: { root: process.argv[2], trusted: true },
  policy,
  storage: memoryStorage(),
  dataStorage: 'ephemeral',
  confirm: () => ({ allow: true, remember: 'session' }),
  browser: { headless: true, viewport: { width: 800, height: 600 } },
  limits: { actionTimeoutMs: 30_000, resultChars: 20_000 },
  tools: [...tools, workspaceTools({ terminal: false, codePage: 'koi8-r' })],
});
try {
  const feed: ActivityEvent[] = [];
  session.on('activity', (event) => feed.push(event));
  for (const { name } of tools) assert.equal((await session.call(name)).text, 'Ours ran.');
  assert.equal((await session.call('check_page', { fail: true })).text, 'Too slow.');

  const content = `<input aria-label=Name><button onclick="confirm('Sure?') && this.after('Ordered')">Order</button>`;
  assert.equal((await session.call('create_file', { path: 'index.html', content })).status, 'ok');
  const { pageId, data } = await session.openLocalPreview({ path: 'index.html' });
  assert.equal(data.preview.kind, 'static');
  assert.equal(new SnapshotDiffer().diff(data.snapshot).kind, 'full');
  await session.fillForm({ pageId, fields: [{ ref: 'e1', value: 'Ann' }] });
  await session.typeInPage({ pageId, selector: 'input', key: 'Control+a' });
  await session.hoverElement({ pageId, ref: 'e2', element: 'Order' });
  assert.equal((await session.clickElement({ pageId, ref: 'e2', button: 'left' })).data.dialog?.type, 'confirm');
  assert.match((await session.handleDialog({ pageId, accept: true })).text, /Ordered/);
  assert.match((await session.readPage({ pageId, query: 'Ordered' })).data.snapshot, /Ordered/);
  assert.equal(
    (await session.runPlaywrightCode({ pageId, code: "return page.inputValue('input')" })).data.value,
    'Ann',
  );
  assert.equal((await session.screenshotPage({ pageId })).image.width, 800);
  await session.navigatePage({ pageId, type: 'reload', width: 500, height: 400 });
  assert.equal((await session.listBrowserPages()).data.pages.length, 1);
  await assert.rejects(session.clickElement({ pageId, ref: 'e99' }), ToolError);

  assert.equal(browserTools(session).length, chatTools(session).length);
  const use = { type: 'tool_use', id: 'a', name: 'close_page', input: { pageId } };
  assert.equal((await runToolUses(session, [use])).stop, false);
  assert.deepEqual(session.pages(), []);
  assert.match(summarizeActivity(feed), /browser actions/);
} finally {
  await session.close();
}
console.log('The program ran.');
