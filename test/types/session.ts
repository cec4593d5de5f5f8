// Compiled by `npm run typecheck:usage`, and never run.
import {
  BrowserSession,
  defineTool,
  type PageData,
  PolicyEngine,
  type ToolImage,
  type ToolResult,
  type ToolStatus,
} from 'tabwarden';
import { PolicyEngine as PolicyEngineAlone } from 'tabwarden/policy';
import { expectTypeOf } from 'vitest';
import { z } from 'zod';

await using session = await BrowserSession.launch({ policy: new PolicyEngineAlone({ mode: 'agent' }) });
expectTypeOf(PolicyEngineAlone).toEqualTypeOf(PolicyEngine);

// A typed method resolves only to `ok`, so its id and data need no check.
const opened = await session.openBrowserPage({ url: 'localhost:3000', forceNew: true });
const { pageId } = opened;
expectTypeOf(opened.status).toEqualTypeOf<'ok'>();
expectTypeOf(pageId).toEqualTypeOf<string>();

const pageResults = [
  opened,
  await session.readPage({ pageId, query: 'lamp', full: true }, { signal: AbortSignal.abort() }),
  await session.navigatePage({ pageId, type: 'back' }),
  await session.clickElement({ pageId, ref: 'e1', button: 'right', dblClick: true }),
  await session.typeInPage({ pageId, selector: 'input', text: 'lamp', submit: true }),
  await session.fillForm({
    pageId,
    fields: [
      { ref: 'e1', value: 'Ann' },
      { ref: 'e2', secret: 'PASSWORD' },
    ],
  }),
  await session.hoverElement({ pageId, ref: 'e1' }),
  await session.dragElement({ pageId, fromRef: 'e1', toSelector: '#bin' }),
  await session.handleDialog({ pageId, acceptModal: true, selectFiles: [] }),
];
for (const { data } of pageResults) {
  expectTypeOf(data).toExtend<PageData>();
  expectTypeOf(data).not.toBeAny();
}

expectTypeOf((await session.screenshotPage({ pageId, fullPage: true })).image).toExtend<ToolImage>();
expectTypeOf((await session.listBrowserPages()).data.pages)
  .items.toHaveProperty('pageId')
  .toBeString();
expectTypeOf((await session.openLocalPreview({ path: 'index.html' })).pageId).toEqualTypeOf<string>();
expectTypeOf((await session.runPlaywrightCode({ pageId, code: 'return 1', timeoutMs: 100 })).data).not.toBeAny();
expectTypeOf((await session.closePage({ pageId })).status).toEqualTypeOf<'ok'>();

// @ts-expect-error: `url` is required.
await session.openBrowserPage({});
// @ts-expect-error: `pageId` is a string.
await session.readPage({ pageId: 1, query: 'lamp' });
// @ts-expect-error: there is no such button.
await session.clickElement({ pageId, ref: 'e1', button: 'sideways' });
// @ts-expect-error: there is no such argument.
await session.typeInPage({ pageId, value: 'lamp' });
// @ts-expect-error: `fields` is a list.
await session.fillForm({ pageId, fields: { e1: 'Ann' } });
// @ts-expect-error: there is no such mode.
session.policy.update({ mode: 'admin' });
// @ts-expect-error: there is no such scope.
await BrowserSession.launch({ confirm: () => ({ allow: true, remember: 'forever' }) });

// `call` takes whatever a model sends, and may end in any status.
expectTypeOf(session.call).parameter(1).toBeUnknown();
expectTypeOf(session.call).returns.resolves.toEqualTypeOf<ToolResult>();
session.on('activity', ({ status }) => expectTypeOf(status).toEqualTypeOf<ToolStatus | 'running'>());

const search = defineTool({
  name: 'search',
  description: 'Searches the web.',
  input: z.object({ query: z.string(), limit: z.number().default(5) }),
  effect: 'read',
  touches: { outbound: ['query'] },
  run(args) {
    expectTypeOf(args).toEqualTypeOf<{ query: string; limit: number }>();
    return args.query;
  },
});
await BrowserSession.launch({ tools: [search] });

defineTool({
  ...search,
  // @ts-expect-error: a guard must name one of the arguments.
  touches: { outbound: ['qeury'] },
});
