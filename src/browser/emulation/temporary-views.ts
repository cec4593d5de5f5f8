import { ignore, withTimeout } from '../../common/waiting.js';
import type { Operation } from '../tab/operation.js';
import { beginWatch, settle } from '../tab/settle.js';
import { type ColorScheme, emulationOf, type View } from './emulation.js';

/** Shows the page in a view, and waits until it has adapted. */
export type ShowView = (view: View) => Promise<void>;

/** Runs `work`, which may show the page in other views, then puts back the view, the scroll positions and the focus. */
export async function withViews<T>(operation: Operation, work: (show: ShowView) => Promise<T>): Promise<T> {
  const { tab, limits } = operation;
  const emulation = emulationOf(tab);
  const { screen } = emulation;
  let before: { colorScheme: ColorScheme; restorePosition(): Promise<void> } | undefined;
  let colorScheme: ColorScheme | undefined;

  const show: ShowView = async (view) => {
    const next = await emulation.screenFor(view);
    if (emulation.isAt(next) && !view.colorScheme) return;
    await operation.inMain(async (main) => {
      colorScheme ??= (await operation.call(main, 'measure')).isDark ? 'dark' : 'light';
      const wanted = view.colorScheme ?? colorScheme;
      if (emulation.isAt(next) && wanted === colorScheme) return;
      if (!before) await operation.call(main, 'savePosition');
      before ??= { colorScheme, restorePosition: () => main.call('restorePosition') };
      await beginWatch(operation);
      const isOtherScheme = wanted !== colorScheme;
      colorScheme = wanted;
      await operation.step(() =>
        Promise.all([emulation.setScreen(next), isOtherScheme && emulation.setColorScheme(wanted)]),
      );
      await adapt(operation);
    });
  };

  // Not through the operation: an abort or a dialog must not leave the page in a view that nobody chose.
  const restore = async ({ colorScheme: original, restorePosition }: NonNullable<typeof before>): Promise<void> => {
    await beginWatch(operation).catch(ignore);
    await Promise.all([emulation.setScreen(screen), colorScheme !== original && emulation.setColorScheme(original)]);
    await adapt(operation).catch(ignore);
    await restorePosition();
  };
  try {
    return await work(show);
  } finally {
    const restoring = before && restore(before).catch(ignore);
    if (restoring && !tab.dialog) await withTimeout(restoring, limits.actionTimeoutMs + limits.settleMs, ignore);
  }
}

/** The page hears of the change in its next frame, and may then set timers or fetch. */
async function adapt(operation: Operation): Promise<void> {
  await operation.inMain((main) => operation.call(main, 'frame'));
  await settle(operation);
}
