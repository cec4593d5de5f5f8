import { labelsOf } from './labels.js';

const PASSWORD = [
  /pass ?(?:word|phrase|code)|\b(?:passwd|pwd|psw)\d?\b/,
  // Alone or after one of these words: "Boarding pass" and "Pin title" are no secrets, and in India a PIN code is postal.
  /(?:^|\b(?:user|admin|login|new|old|current|confirm|card|your|enter) )(?:pass|pw|pin(?: number)?)(?: ?\d| confirm\w*)?$/,
  /парол|(?<![а-я])пин(?![а-я])|кодовое слово/,
];
const CARD = [
  /\b(?:(?:credit|debit) ?)?(?:card|cc) ?(?:number|num|no|nr|code|security|verification|exp\w*)\b/,
  /^(?:card|cc)$|\b(?:credit|debit|payment|bank) ?card$|^(?:\d{4}|x{4})(?: \d{4}| x{4}){3}$/,
  /\b(?:cvv|cvc|csc|cvn)\d?\b|security code|^(?:mm yy|мм гг)/,
  /номер[а-я ]* карты|банковская карта|код безопасности|срок действия карты|код с обратной|три цифры/,
];
const SENSITIVE = [...PASSWORD, ...CARD];
/** Wording that only mentions one ("Password hint", "Search passwords"), or means another kind of card. */
const INNOCENT =
  /\b(?:hint|search|length|library|loyalty|membership|identity|id card|sim)\b|\b(?:e ?mail|user ?name)\b(?! password)|подсказк|поиск|почта|лояльности|бонусн/;
const MAX_CAPTION = 40;

/** Lower-case words with one space between them, whether from `cardNumber`, `card_number` or "Card number: *". */
function wordsOf(text: string): string {
  return text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim()
    .toLowerCase();
}

/** The short text just before a field that has no label, as in a table or a row of divs. */
function captionOf(input: Element): string {
  for (let node: Node | null = input, steps = 0; node && steps < 6; steps++) {
    const before: Node | null = node.previousSibling;
    node = before ?? node.parentNode;
    if (!before || before instanceof Comment) continue;
    const other = 'input,select,textarea,button,a,h1,h2,h3,script,style';
    if (before instanceof Element && (before.matches(other) || before.querySelector(other))) return '';
    const text = before.textContent?.trim();
    if (text) return text.length <= MAX_CAPTION ? text : '';
  }
  return '';
}

/** Whether a field's name, label or placeholder calls it a password or part of a payment card. */
export function isWordedAsSensitive(input: HTMLInputElement): boolean {
  const labels = [...labelsOf(input), ...(input.ariaLabelledByElements ?? [])].map((label) => label.textContent);
  const names = [input.ariaLabel, input.placeholder, input.title, ...labels].filter(Boolean);
  return [input.name, input.id, ...(names.length > 0 ? names : [captionOf(input)])]
    .map((text) => wordsOf(text ?? ''))
    .some((words) => SENSITIVE.some((pattern) => pattern.test(words)) && !INNOCENT.test(words));
}
