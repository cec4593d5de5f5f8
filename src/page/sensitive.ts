import type { ProtectedValue } from './protocol.js';

const AUTOCOMPLETE = /(?:^|\s)(?:(?:current|new)-password|cc-(?:number|csc|exp|exp-month|exp-year))(?:\s|$)/i;
const WORDING = new RegExp(
  [
    'pass ?(?:word|phrase|code)|\\b(?:passwd|pwd|pass\\d?)\\b|\\bpin\\b(?! ?code)',
    '\\b(?:card|cc) ?(?:number|num|no|code|security|verification|exp\\w*)\\b|\\b(?:credit|debit) ?card$',
    '\\b(?:cvv|cvc|csc|cvn)\\d?\\b|security code|\\bmm ?/ ?yy',
    'парол|(?<![а-я])пин(?![а-я])|номер[а-я ]* карты|код безопасности|срок действия карты|код с обратной',
  ].join('|'),
  'i',
);
/** Wording that only mentions a password: "Password hint", "Search passwords". */
const ABOUT_ONE = /\b(?:hint|search|length|e-?mail|user ?name)\b|подсказк|поиск|почт/i;
/** A month or a year occurs all over a page, so it is hidden in its field only. */
const EXPIRY = /^(?:\d\d ?\/ ?(?:20)?\d\d|20[2-4]\d)$/;
const HOLDS_NO_TEXT = /^(?:button|checkbox|color|file|hidden|image|radio|range|reset|search|submit)$/;

type TextField = HTMLInputElement | HTMLTextAreaElement;

/** Recognises password and payment-card fields. Once protected, always protected: "show password" changes the type. */
export class SensitiveFields {
  readonly #keys = new WeakMap<Element, string>();

  has(element: Element): element is TextField {
    if (this.#keys.has(element)) return true;
    if (!looksSensitive(element)) return false;
    this.#keys.set(element, Math.random().toString(36));
    return true;
  }

  /** What these fields hold, for Node to keep out of every result. */
  valuesOf(elements: Iterable<Element>): ProtectedValue[] {
    return [...elements].flatMap((element): ProtectedValue[] =>
      this.has(element) && element.value && !EXPIRY.test(element.value)
        ? [[this.#keys.get(element) ?? '', element.value]]
        : [],
    );
  }
}

export function fieldsIn(roots: ParentNode[]): Element[] {
  return roots.flatMap((root) => [...root.querySelectorAll('input,textarea')]);
}

function looksSensitive(element: Element): boolean {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  if (element.type === 'password' || AUTOCOMPLETE.test(element.getAttribute('autocomplete') ?? '')) return true;
  if (HOLDS_NO_TEXT.test(element.type)) return false;
  if (!['none', ''].includes(getComputedStyle(element).getPropertyValue('-webkit-text-security'))) return true;
  if (element instanceof HTMLTextAreaElement || element.type === 'email') return false;
  return wordingOf(element).some((text) => WORDING.test(text) && !ABOUT_ONE.test(text));
}

function wordingOf(input: HTMLInputElement): string[] {
  const labels = [...(input.labels ?? []), ...(input.ariaLabelledByElements ?? [])];
  const identifiers = [input.name, input.id].map((identifier) =>
    identifier.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[^\p{L}\d]+/gu, ' '),
  );
  const texts = [input.placeholder, input.title, input.ariaLabel, ...labels.map((label) => label.textContent)];
  return [...identifiers, ...texts].map((text) => text?.trim() ?? '');
}
