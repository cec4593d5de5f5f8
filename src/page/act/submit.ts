import type { ComposedTree } from '../composed-tree.js';
import { fieldKindOf } from './fields.js';

/** A field in a component's shadow root has no form of its own, and belongs to the one around the component. */
function formOf(field: Element, tree: ComposedTree): HTMLFormElement | undefined {
  return (
    (field as Partial<HTMLInputElement>).form ?? [...tree.lineage(field)].find((box) => box instanceof HTMLFormElement)
  );
}

/** The button, or else the form, that submits a field in which Enter would not: in a text area it adds a line. */
export function submitterOf(field: Element, tree: ComposedTree): Element | undefined {
  const form = formOf(field, tree);
  const takesEnter = field instanceof HTMLInputElement && field.form && fieldKindOf(field) === 'text';
  if (!form || takesEnter) return undefined;
  return [...form.elements].find((control) => (control as HTMLButtonElement).type === 'submit') ?? form;
}

/** What this returns says whether the field's form has been submitted since. */
export function watchSubmit(field: Element, tree: ComposedTree): () => boolean {
  const root = formOf(field, tree)?.getRootNode();
  const seen = new Map<string, EventTarget | null>();
  const stop = new AbortController();
  const watch = (source: EventTarget | undefined, type: string): void =>
    source?.addEventListener(type, ({ target }) => seen.set(type, target), { capture: true, signal: stop.signal });
  watch(root, 'submit');
  watch(root, 'formdata');
  watch((globalThis as { navigation?: EventTarget }).navigation, 'navigate');
  return () => {
    stop.abort();
    // A script's `submit()` fires only `formdata`. So does reading the fields, but that loads nothing in any window.
    const read = seen.get('formdata') as Element | undefined;
    return seen.has('submit') || (!!read && (seen.has('navigate') || read.hasAttribute('target')));
  };
}
