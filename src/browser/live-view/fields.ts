import type { ElementHandle, Frame } from 'playwright-core';
import type { LiveInput, LivePrompt } from '../../common/live-view-protocol.js';
import { ignore } from '../../common/waiting.js';

export type Answer = LiveInput & { type: 'answer' };
export type Field = HTMLInputElement | HTMLSelectElement;
export type Unplaced = LivePrompt extends infer Each
  ? Each extends { box: unknown }
    ? Omit<Each, 'box'>
    : never
  : never;

export function findField(frames: Frame[], selector: string): Promise<ElementHandle<Field> | undefined> {
  const search = async (frame: Frame): Promise<ElementHandle<Field>> =>
    ((await frame.$(selector)) as ElementHandle<Field> | null) ?? Promise.reject();
  return Promise.any(frames.map(search)).catch(ignore);
}

/** Runs in the page. The browser's own list or picker is closed, since nobody sees it. */
export function describeAndClose(field: Field): Unplaced | undefined {
  // The page draws such a list itself, so the frames hold it.
  if (field instanceof HTMLSelectElement && getComputedStyle(field, '::picker(select)').appearance === 'base-select')
    return undefined;
  if (field instanceof HTMLInputElement && !/^(?:color|date|month|time|week)/.test(field.type)) return undefined;
  field.blur();
  field.focus();
  if (field instanceof HTMLInputElement) {
    return { type: 'picker', inputType: field.type, value: field.value, min: field.min, max: field.max };
  }
  const options = [...field.options].map((option) => {
    const group = option.closest('optgroup');
    const hidden = [option, group].some((each) => each && (each.hidden || getComputedStyle(each).display === 'none'));
    const { label, selected } = option;
    const disabled = hidden || option.matches(':disabled');
    return { label, selected, disabled, ...(hidden && { hidden }), ...(group && { group: group.label }) };
  });
  return { type: 'select', options };
}

/** Runs in the page. */
export function describeSuggestions(field: Field): Unplaced | undefined {
  const { list, type, value: typed, readOnly } = field as HTMLInputElement;
  if (readOnly || !['text', 'search', 'url', 'tel', 'email', 'number'].includes(type)) return undefined;
  const options = [...(list?.options ?? [])]
    .filter(({ value, disabled }) => value !== '' && !disabled)
    .filter(({ value, label }) => `${value}\n${label}`.toLowerCase().includes(typed.toLowerCase()))
    .slice(0, 200)
    .map(({ value, label }) => ({ value, label }));
  return options.length > 0 ? { type: 'suggestions', options } : undefined;
}

/** Runs in the page. */
export function describeChooser({ accept, multiple, webkitdirectory }: HTMLInputElement): LivePrompt {
  return { type: 'file', accept, multiple, folder: webkitdirectory };
}

/** Runs in the page. It resolves when anyone has answered the field's file chooser. */
export function whenChosen(field: HTMLInputElement): Promise<void> {
  return new Promise((resolve) => {
    for (const type of ['change', 'cancel']) field.addEventListener(type, () => resolve(), { once: true });
  });
}

/** Runs in the page. As in a browser, choosing what was chosen already fires no event. */
export function choose(field: Field, { accept, text, index = -1, files = [] }: Answer): void {
  if (field instanceof HTMLSelectElement) {
    if (!accept || !field.options[index]?.matches(':enabled:not(:checked)')) return;
    field.selectedIndex = index;
  } else if (field.type === 'file') {
    if (!accept || files.length === 0) return void field.dispatchEvent(new Event('cancel', { bubbles: true }));
    const chosen = new DataTransfer();
    for (const { name, mediaType, data } of field.multiple || field.webkitdirectory ? files : files.slice(0, 1)) {
      const binary = atob(data);
      const bytes = new Uint8Array(binary.length).map((_byte, at) => binary.charCodeAt(at));
      chosen.items.add(new File([bytes], name.replace(/.*\//, ''), { type: mediaType }));
    }
    field.files = chosen.files;
    for (const [at, file] of field.webkitdirectory ? [...field.files].entries() : [])
      Object.defineProperty(file, 'webkitRelativePath', { value: files[at]?.name });
  } else {
    if (!accept || text === undefined || text === field.value) return;
    // The prototype's setter goes round a framework's own, so that it notices the change.
    Reflect.set(HTMLInputElement.prototype, 'value', text, field);
  }
  for (const type of ['input', 'change'])
    field.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}
