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
  let isSubmitted = false;
  const note = (): void => {
    isSubmitted = true;
  };
  // A form that a script sends by `submit()` has only this second event.
  const types = ['submit', 'formdata'];
  for (const type of types) root?.addEventListener(type, note, true);
  return () => {
    for (const type of types) root?.removeEventListener(type, note, true);
    return isSubmitted;
  };
}
