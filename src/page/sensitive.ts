import { DISTINCTIVE_LENGTH } from '../common/redaction-constants.js';
import { deferred } from '../common/waiting.js';
import type { ProtectedValue } from './protocol.js';
import { isWordedAsSensitive } from './sensitive-wording.js';

const AUTOCOMPLETE = /(?:^|\s)(?:(?:current|new)-password|cc-(?:number|csc|exp|exp-month|exp-year))(?:\s|$)/i;
/** A month or a year occurs all over a page, so it is hidden in its field only. */
const EXPIRY = /^(?:\d\d ?\/ ?(?:20)?\d\d|20[2-4]\d)$/;
/** Selectize says so by an attribute of its own. */
const HAS_OWN_LIST = '[role=combobox],[aria-autocomplete=list],[aria-haspopup=listbox],[list],[autofill=no]';
const FIELD_TAGS = ['input', 'textarea', 'select'];
const HOLDS_NO_TEXT = /^(?:button|checkbox|color|file|hidden|image|radio|range|reset|search|submit)$/;

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Recognises password and payment-card fields. Once protected, always protected: "show password" changes the type. */
export class SensitiveFields {
  readonly #keys = new WeakMap<Element, string>();
  /** The last value seen in each, by key. */
  readonly #values = new Map<string, string>();
  readonly #unreported = new Map<string, string>();
  #typed = deferred();
  #isSecretComing = false;

  has(element: Element): boolean {
    if (!this.#keys.has(element) && (looksSensitive(element) || this.#isTwin(element))) this.#add(element);
    return this.#keys.has(element);
  }

  /** Text fields only: a list has a value whether or not anyone chose it, and an editor has none. */
  isFilled(element: Element): element is Field {
    const holdsText = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
    return this.has(element) && holdsText && element.value !== '';
  }

  /**
   * Closes the field that a secret is about to go into and, until a call without one, any other that the keys reach,
   * as with a code spread over boxes. An edit, or one part alone, would be text that is not redacted.
   */
  expectSecret(field: Element | undefined): void {
    this.#isSecretComing = field !== undefined;
    if (field) this.#add(field);
  }

  /** What these fields hold, for Node to keep out of every result. */
  valuesOf(elements: Iterable<Element>): ProtectedValue[] {
    return [...elements].flatMap((element): ProtectedValue[] => {
      if (!this.isFilled(element)) return [];
      const key = this.#keys.get(element) ?? '';
      this.#values.set(key, element.value);
      return EXPIRY.test(element.value) ? [] : [[key, element.value]];
    });
  }

  /** Takes note of what someone has just typed into this element. */
  noteInput(element: Element): void {
    if (this.#isSecretComing) this.#add(element);
    for (const [key, value] of this.valuesOf([element])) this.#unreported.set(key, value);
    if (this.#unreported.size > 0) this.#typed.resolve();
  }

  /** What has been typed since the last answer, as soon as there is any. Keys can come faster than Node asks. */
  async nextTyped(): Promise<ProtectedValue[]> {
    this.#typed = deferred();
    if (this.#unreported.size === 0) await this.#typed.promise;
    const values = [...this.#unreported];
    this.#unreported.clear();
    return values;
  }

  #add(element: Element): void {
    if (!this.#keys.has(element)) this.#keys.set(element, Math.random().toString(36));
  }

  /** Some "show password" buttons put a plain input with the same value in the field's place. */
  #isTwin(element: Element): boolean {
    if (!(element instanceof HTMLInputElement) || element.type !== 'text') return false;
    return element.value.length >= DISTINCTIVE_LENGTH && [...this.#values.values()].includes(element.value);
  }
}

export function fieldsIn(roots: ParentNode[]): Element[] {
  return roots.flatMap((root) => [...root.querySelectorAll(FIELD_TAGS.join())]);
}

function looksSensitive(element: Element): boolean {
  if (!FIELD_TAGS.includes(element.localName)) return false;
  const { type } = element as Field;
  const autocomplete = element.getAttribute('autocomplete') ?? '';
  // A combobox claims to be a new password only to keep the browser's suggestions off its own list.
  const isDisguised = autocomplete === 'new-password' && element.matches(HAS_OWN_LIST);
  if (type === 'password' || (AUTOCOMPLETE.test(autocomplete) && !isDisguised)) return true;
  if (HOLDS_NO_TEXT.test(type)) return false;
  if (!['none', ''].includes(getComputedStyle(element).getPropertyValue('-webkit-text-security'))) return true;
  return element instanceof HTMLInputElement && type !== 'email' && isWordedAsSensitive(element);
}
