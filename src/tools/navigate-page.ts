import { z } from 'zod';
import { ensureResponsive, goThroughHistory, goTo, reload } from '../browser/tab/navigation.js';
import type { Operation } from '../browser/tab/operation.js';
import { beginWatch } from '../browser/tab/settle.js';
import type { Tab } from '../browser/tab/tab.js';
import { ignore } from '../common/waiting.js';
import { type BrowserToolContext, defineBrowserTool } from './browser-tool.js';
import { labelled, optionalText, pageId, urlArgument } from './shared/arguments.js';
import { navigateAndReport, type PageOutput } from './shared/operate.js';

const side = z.int().min(100).max(8000).optional();
const REVIVED = 'The page had crashed or hung, and was started afresh.';
const WORDS = {
  url: { done: 'Navigated.', en: 'Go to', ru: 'Перейти на' },
  back: { done: 'Went back.', en: 'Go back', ru: 'Назад' },
  forward: { done: 'Went forward.', en: 'Go forward', ru: 'Вперёд' },
  reload: { done: 'Reloaded.', en: 'Reload', ru: 'Обновить' },
  resize: { done: 'Resized.', en: 'Resize', ru: 'Изменить размер' },
};

const input = z
  .strictObject({
    pageId,
    type: z.enum(['url', 'back', 'forward', 'reload']).optional(),
    url: optionalText.pipe(urlArgument.optional()).optional(),
    width: side.describe('Viewport size'),
    height: side,
  })
  .refine(({ type, url }) => !url || !type || type === 'url', 'url goes only with type "url"')
  .refine(
    ({ type, url, width, height }) => url ?? (type ? type !== 'url' : (width ?? height)),
    'give url, or type (back, forward or reload), or width and height',
  );

type Arguments = z.output<typeof input>;

const kindOf = ({ type, url }: Arguments): keyof typeof WORDS => (url ? 'url' : (type ?? 'resize'));

export const navigatePage = defineBrowserTool({
  name: 'navigate_page',
  description: 'Go to an address, back or forward, reload, or resize the viewport. Reload also revives a stuck page.',
  input,
  effect: 'read',
  touches: { urls: ['url'] },
  leavesPage: true,
  label: (args) => labelled(WORDS[kindOf(args)].en, WORDS[kindOf(args)].ru, args.url),

  async run(args, context) {
    const tab = context.tabs.get(args.pageId);
    const kind = kindOf(args);
    if (kind === 'reload' || kind === 'resize') context.requireAllowed(tab.url);
    const hasAlert = (): boolean => tab.dialog?.type() === 'alert';
    const { document } = tab;
    const dismissed = kind !== 'resize' && hasAlert() && tab.takeDialog()?.dismiss().catch(ignore);
    const canStartAfresh = kind === 'reload' || kind === 'url';
    const output = await navigate(tab, args, context, canStartAfresh && !(await ensureResponsive(tab, context.signal)));
    // A page that raises one alert after another never gets round to leaving.
    const isTrapped = dismissed && canStartAfresh && hasAlert() && tab.document === document;
    return isTrapped ? navigate(tab, args, context, true) : output;
  },
});

async function navigate(tab: Tab, args: Arguments, context: BrowserToolContext, isLost: boolean): Promise<PageOutput> {
  const kind = kindOf(args);
  const { url = tab.url } = args;
  if (isLost) await context.tabs.revive(tab, context.signal);
  return navigateAndReport(context, tab, isLost ? REVIVED : WORDS[kind].done, async (operation) => {
    // A move within one document, or a new size, has effects as an action does.
    if (!isLost && !tab.connection.activity.navigation) await beginWatch(operation);
    if (args.width ?? args.height) await resize(operation, args);
    if (kind === 'back' || kind === 'forward') await goThroughHistory(operation, kind);
    else if (kind === 'url' || isLost) await goTo(operation, url);
    else if (kind === 'reload') await reload(operation);
  });
}

function resize(operation: Operation, { width, height }: Arguments): Promise<void> {
  const { page } = operation.tab;
  const size = page.viewportSize() ?? { width: 1280, height: 720 };
  return operation.step(() => page.setViewportSize({ width: width ?? size.width, height: height ?? size.height }));
}
