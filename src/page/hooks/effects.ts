import { intercept, listen } from './intercept.js';
import type { Recorder } from './recorder.js';

const later = queueMicrotask.bind(window);

/** Records the changes that no `MutationObserver` sees, so that the work behind them is not taken for harmless. */
export function watchEffects(recorder: Recorder): void {
  const noted = { seen: false, unseen: false };
  function note(what: 'seen' | 'unseen'): void {
    // A chart makes thousands of calls at once.
    if (noted[what]) return;
    noted[what] = true;
    later(() => (noted[what] = false));
    const isUnseen = what === 'unseen';
    recorder.note({ type: 'changed', effect: isUnseen ? 'alters' : 'adds', by: recorder.caller, isUnseen });
  }

  function watch(what: 'seen' | 'unseen', owners: (object | undefined)[], keys: string[]): void {
    const around = (proceed: () => unknown): unknown => {
      note(what);
      return proceed();
    };
    for (const owner of owners) for (const key of keys) intercept(owner, key, around);
  }

  const fields = [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement, HTMLOptionElement];
  watch(
    'seen',
    fields.map(({ prototype }) => prototype),
    ['value', 'checked', 'selected', 'selectedIndex'],
  );
  watch('unseen', [window, HTMLElement.prototype], ['alert', 'confirm', 'prompt', 'open', 'click', 'focus']);
  watch('unseen', [Storage.prototype], ['setItem']);
  const canvases = [CanvasRenderingContext2D.prototype, globalThis.WebGL2RenderingContext?.prototype];
  watch('unseen', canvases, ['clearRect', 'fillRect', 'drawImage', 'clear', 'drawElementsInstanced']);
  listen(window, 'error', () => note('unseen'));
}
