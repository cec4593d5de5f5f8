import { labelledByElements } from './aria-references.js';
import { labelsOf } from './labels.js';

const PASSWORD = [
  /pass ?(?:word|phrase|code)|\b(?:passwd|pwd|psw)\d?\b/,
  // Alone or after one of these words: "Boarding pass" and "Pin title" are no secrets, and in India a PIN code is postal.
  /(?:^|\b(?:user|admin|login|new|old|current|confirm|card|your|enter) )(?:pass|pw|pin(?: number)?)(?: ?\d| confirm\w*)?$/,
  /парол|(?<![а-я])пин(?![а-я])|кодовое слово/,
];
const CARD = [
  /\b(?:(?:credit|debit) ?)?(?:card|cc) ?(?:number|num|no|nr|code|security|verification|exp\w*)\b/,
  /^card$|\b(?:credit|debit|payment|bank) ?card$|^(?:\d{4}|x{4})(?: \d{4}| x{4}){3}$/,
  /\b(?:cvv|cvc|csc|cvn)\d?\b|security code|^(?:mm yy|мм гг)/,
  /номер[а-я ]* карты|банковская карта|код безопасности|срок действия карты|код с обратной|три цифры/,
];
const SENSITIVE = [...PASSWORD, ...CARD];
/** Wording that only mentions one ("Password hint", "Search passwords"), or means another kind of card. */
const INNOCENT =
  /\b(?:hint|search|length|library|loyalty|membership|identity|id card|sim)\b|\b(?:e ?mail|user ?name)\b(?! password)|подсказк|поиск|почта|лояльности|бонусн/;
/** Wording for a setting or a text that is about one: "Password reset subject", `password_policy_url`. */
const ABOUT_ONE =
  /\b(?:password|passphrase|passcode|pwd|card number)s?(?: (?!for |of |from |to |or |and )\w+){0,2} (?:subject|title|template|message|body|heading|label|description|notes?|url|link|path|file|command|policy|rules?|pattern|format|days|age|attempts|timeout|attribute|column)$/;
/** As a name or an id, these are also a Kanban card and a mail's copy line. */
const AMBIGUOUS = /^(?:card|cc)$/;
const NUMBER_WORD = /n[uú]m|\b(?:no|nr)\b|номер/;
const CARD_NUMBER = /^\d(?:[ -]?\d){12,18}$/;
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

function isSensitive(words: string): boolean {
  return SENSITIVE.some((pattern) => pattern.test(words)) && !INNOCENT.test(words) && !ABOUT_ONE.test(words);
}

/** Whether a field's name, label or placeholder calls it a password or part of a payment card. */
export function isWordedAsSensitive(input: HTMLInputElement): boolean {
  const labelledBy = labelledByElements(input).map((label) => label.textContent);
  const labels = [...labelsOf(input).map((label) => label.textContent), ...labelledBy, labelledBy.join(' ')];
  const given = [input.ariaLabel, input.placeholder, input.title, ...labels].filter(Boolean);
  const shown = (given.length > 0 ? given : [captionOf(input)]).map((text) => wordsOf(text ?? '')).filter(Boolean);
  const identifiers = [input.name, input.id].map(wordsOf);
  if ([...shown, ...identifiers.filter((words) => !AMBIGUOUS.test(words))].some(isSensitive)) return true;
  if (![...shown, ...identifiers].some((words) => AMBIGUOUS.test(words))) return false;
  // What a person sees decides, unless the field plainly takes a number.
  const takesNumber =
    input.inputMode === 'numeric' || ['tel', 'number'].includes(input.type) || CARD_NUMBER.test(input.value);
  return shown.length === 0 || takesNumber || shown.some((words) => NUMBER_WORD.test(words));
}
