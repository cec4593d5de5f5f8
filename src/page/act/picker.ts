import type { LastStep } from '../protocol.js';

export const PICKER_FORMS: Record<string, string> = {
  color: '#rrggbb',
  date: 'YYYY-MM-DD',
  'datetime-local': 'YYYY-MM-DDTHH:MM',
  month: 'YYYY-MM',
  range: 'a number',
  time: 'HH:MM',
  week: 'YYYY-Www',
};

export function expectedForm({ type, min, max, step }: HTMLInputElement): string | undefined {
  const form = type === 'number' ? 'a number' : PICKER_FORMS[type];
  const [least, most] = type === 'range' ? [min || '0', max || '100'] : [min, max];
  const bounds = [least && `from ${least}`, most && `up to ${most}`, step && `in steps of ${step}`];
  return form && [form, ...bounds].filter(Boolean).join(' ');
}

/** The value as the input would store it, or undefined if it would be thrown away. Tried on a spare input. */
export function parseValue({ type }: HTMLInputElement, text: string): string | undefined {
  const spare = document.createElement('input');
  spare.type = type === 'range' ? 'number' : type;
  const value = type === 'time' ? text.trim().replace(/^\d:/, '0$&') : text.trim();
  if (type === 'color') return /^#[\da-f]{6}$/i.test(value) ? value.toLowerCase() : undefined;
  spare.value = value;
  return spare.value || (value === '' && type !== 'range') ? spare.value : undefined;
}

/** Pickers have no keyboard input that works in every locale, so the value is set as the picker itself would set it. */
export function setValue(input: HTMLInputElement, value: string): void {
  input.focus();
  input.value = value;
  dispatchChange(input);
}

/**
 * For a range input that is hidden inside a thumb that the page draws: the value one step from the wanted one, and the key
 * that takes that step. Such a slider may tell its app of a value only when a key or a drag has ended on it.
 */
export function lastStepTo(input: HTMLInputElement, value: string): LastStep | undefined {
  const isHidden = [input, input.parentElement].some((box) => box && box.getBoundingClientRect().width <= 1);
  if (input.type !== 'range' || input.step === 'any' || !isHidden) return undefined;
  const spare = input.cloneNode() as HTMLInputElement;
  spare.value = value;
  const to = spare.value;
  if (to === input.value) return undefined;
  // The step is taken from the side that the thumb comes from, so it never passes the value.
  const rises = Number(to) > Number(input.value);
  spare.stepUp(rises ? -1 : 1);
  return spare.value === to ? undefined : { from: spare.value, key: rises ? 'ArrowUp' : 'ArrowDown' };
}

export function dispatchChange(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}
