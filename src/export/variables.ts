import { wordsOf } from '../common/credentials/names.js';
import type { Hidden } from '../redaction/marks.js';
import { stringLiteral } from './source-text.js';

/** Writes texts as source in which each credential is read from an environment variable. */
export class Variables {
  readonly #findSecrets: (text: string) => Hidden[];
  /** By value. */
  readonly #names = new Map<string, string>();

  constructor(findSecrets: (text: string) => Hidden[]) {
    this.#findSecrets = findSecrets;
  }

  /** The variables that the test needs. */
  get names(): string[] {
    return [...this.#names.values()];
  }

  /** A variable holds the credential itself, so in a URL it is escaped. */
  url(url: string): string {
    const secrets = this.#findSecrets(url);
    if (secrets.length === 0) return stringLiteral(url);
    let source = '';
    let position = 0;
    for (const { span, name } of secrets) {
      const before = url.slice(position, span[0]);
      const value = url.slice(...span);
      const variable = `process.env.${this.#nameFor(value, name ?? /([\w-]+)=$/.exec(before)?.[1])} ?? ''`;
      const isPath = value.includes('/') && !/[?#]/.test(url.slice(0, span[0]));
      source += `${templateText(before)}\${${isPath ? variable : `encodeURIComponent(${variable})`}}`;
      position = span[1];
    }
    return `\`${source}${templateText(url.slice(position))}\``;
  }

  #nameFor(value: string, hint = ''): string {
    const stem = wordsOf(hint)
      .join('_')
      .toUpperCase()
      .replace(/^(?=\d|$)/, 'SECRET_')
      .replace(/_$/, '');
    let name = this.#names.get(value) ?? stem;
    for (let copy = 2; !this.#names.has(value) && this.names.includes(name); copy++) name = `${stem}_${copy}`;
    this.#names.set(value, name);
    return name;
  }
}

function templateText(text: string): string {
  return stringLiteral(text).slice(1, -1).replace(/[`$]/g, '\\$&');
}
