import { z } from 'zod';
import { goThroughHistory, goTo, reload, rouse } from '../browser/navigation.js';
import type { Operation } from '../browser/operation.js';
import { beginWatch } from '../browser/settle.js';
import { ignore } from '../common/waiting.js';
import { defineBrowserTool } from './browser-tool.js';
import { address, labelled, optionalText, pageId } from './shared/arguments.js';
import { arrive } from './shared/operate.js';

const side = z.int().min(100).max(8000).optional();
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
    url: optionalText.pipe(address.optional()).optional(),
    width: side.describe('Viewport size'),
    height: side,
  })
  .refine(({ type, url }) => !url || !type || type === 'url', 'url goes only with type "url"')
  .refine(
    ({ type, url, width, height }) => url ?? (type ? type !== 'url' : (width ?? height)),
    'give url, or type (back, forward or reload), or width and height',
  );

const kindOf = ({ type, url }: z.output<typeof input>): keyof typeof WORDS => (url ? 'url' : (type ?? 'resize'));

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
    const { url = tab.url, width, height } = args;
    if (kind === 'reload' || kind === 'resize') context.requireAllowed(url);
    // Leaving is the way out of a page that raises one alert after another.
    if (kind !== 'resize' && tab.dialog?.type() === 'alert') tab.takeDialog()?.dismiss().catch(ignore);
    const isLost = (kind === 'reload' || kind === 'url') && !(await rouse(tab, context.signal));
    if (isLost) await context.tabs.revive(tab, context.signal);

    const navigate = async (operation: Operation): Promise<void> => {
      // A move within one document, or a new size, has effects as an action does.
      if (!isLost && !tab.connection.traffic.navigation) await beginWatch(operation);
      if (width ?? height) {
        const size = tab.page.viewportSize() ?? { width: 1280, height: 720 };
        await operation.step(() =>
          tab.page.setViewportSize({ width: width ?? size.width, height: height ?? size.height }),
        );
      }
      if (kind === 'back' || kind === 'forward') await goThroughHistory(operation, kind);
      else if (kind === 'url' || isLost) await goTo(operation, url);
      else if (kind === 'reload') await reload(operation);
    };
    return arrive(
      context,
      tab,
      isLost ? 'The page had crashed or hung, and was started afresh.' : WORDS[kind].done,
      navigate,
    );
  },
});
