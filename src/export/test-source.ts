import { count } from '../common/text.js';
import { parseUrl } from '../common/url.js';
import { assertionsFor, expectationFor, MANY_GONE } from './assertions.js';
import type { Recorded, RecordedCall, Recording } from './recorded-call.js';
import { comment, listLiteral, stringLiteral } from './source-text.js';
import { enteredTexts, expressionsFor, NotExportable, type Scope } from './statements.js';

/** A Playwright test of what was done on a page. */
export interface ExportedTest {
  /** A whole file for `@playwright/test`. */
  source: string;
  /** How many places in it are marked as not exported. */
  gaps: number;
}

export interface ExportOptions {
  title?: string;
  /** Whether the agent may still see what was on a page at this URL. */
  mayShow(url: string): boolean;
  isPrivate(pageId: string): boolean;
  /** Whether a line holds a known secret. */
  holdsSecret(line: string): boolean;
}

const PREVIEW_NOTE = [
  '// URLs are relative. In playwright.config.ts, start the app with `webServer` and set `use.baseURL`:',
  "//   webServer: { command: 'npm run dev', url: 'http://localhost:5173' }, use: { baseURL: 'http://localhost:5173' }",
];
const PASTE = `/** Code editors indent what is typed, and take what is pasted as it is. */
async function paste(page: Page, text: string) {
  await page.locator(':focus').last().evaluate((editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}`;

export function exportTest(recording: Recording, options: ExportOptions): Promise<ExportedTest> {
  return new TestWriter(recording, options).write();
}

class TestWriter {
  readonly #recording: Recording;
  readonly #options: ExportOptions;
  readonly #lines: string[] = [];
  readonly #pages = new Map<string, string>();
  readonly #entered: string[];
  #gaps = 0;
  #choosers = 0;
  #usesPaste = false;
  #followsSearch = false;

  constructor(recording: Recording, options: ExportOptions) {
    this.#recording = recording;
    this.#options = options;
    this.#pages.set(recording.pageId, 'page');
    this.#entered = recording.entries.flatMap((entry) => (entry.kind === 'call' ? enteredTexts(entry.args) : []));
  }

  async write(): Promise<ExportedTest> {
    const { entries, startUrl, dropped, previewOrigins } = this.#recording;
    const [first] = entries;
    if (first?.kind !== 'call' || first.trace.url === undefined) {
      this.#gap('what the user did on this page before the agent came to it, such as signing in');
      const isOpen = this.#options.mayShow(startUrl) && !this.#options.isPrivate(this.#recording.pageId);
      if (isOpen) this.#statement(`await page.goto(${this.#url(startUrl)});`);
    }
    for (const [at, entry] of entries.entries()) await this.#entry(entry, entries.slice(at + 1));
    if (dropped > 0) this.#gap(`${count(dropped, 'later call')}, which came after the record was full`);

    const { title: given = '', holdsSecret } = this.#options;
    const title = given && !holdsSecret(stringLiteral(given)) ? given : 'recorded flow';
    const body = this.#lines
      .join('\n')
      .trim()
      .replace(/^(?=.)/gm, '  ');
    const blocks = [
      `import { expect, ${this.#usesPaste ? 'type Page, ' : ''}test } from '@playwright/test';`,
      previewOrigins.size > 0 && PREVIEW_NOTE.join('\n'),
      `test(${stringLiteral(title)}, async ({ page }) => {\n${body}\n});`,
      this.#usesPaste && PASTE,
    ];
    return { source: `${blocks.filter(Boolean).join('\n\n')}\n`, gaps: this.#gaps };
  }

  async #entry(entry: Recorded, later: Recorded[]): Promise<void> {
    const page = this.#pages.get(entry.pageId);
    if (entry.kind === 'gap') return this.#gap(entry.note);
    if (!page) return this.#gap('a call on a tab whose opening could not be exported');
    if (this.#isHidden(entry)) return this.#gap('a call on a page that is now closed to the agent');
    if (entry.kind === 'expectation') return this.#statement(`await ${expectationFor(entry.text, page)};`);
    // An answer is written with the call that raised its dialog.
    if (!entry.trace.answered) this.#action(entry, page, answersAmong(later));
    const outcome = await entry.outcome;
    this.#followsSearch = enteredTexts(entry.args).length > 0 && outcome.gone.length >= MANY_GONE;
    const isAsked = entry.trace.url !== undefined;
    const assertions = assertionsFor(isAsked ? { ...outcome, url: undefined } : outcome, page, this.#entered);
    for (const assertion of assertions) this.#statement(`await ${assertion};`);
    if (assertions.length > 0) this.#lines.push('');
  }

  /** A navigation holds nothing of the page that it leaves. */
  #isHidden(entry: Recorded): boolean {
    const urls = entry.kind === 'call' ? entry.urls.slice(entry.trace.url === undefined ? 0 : 1) : [];
    return this.#options.isPrivate(entry.pageId) || !urls.every((url) => this.#options.mayShow(url));
  }

  #action(call: RecordedCall, page: string, answers: RecordedCall[]): void {
    const scope: Scope = {
      page,
      followsSearch: this.#followsSearch,
      url: (url) => this.#url(url),
      paste: () => {
        this.#usesPaste = true;
        return 'paste';
      },
    };
    let expressions: string[];
    try {
      expressions = expressionsFor(call, scope);
    } catch (error) {
      if (!(error instanceof NotExportable)) throw error;
      this.#gap(error.message);
      return;
    }
    const afterwards: string[] = [];
    const dialogs = answers.filter(({ trace }) => DIALOG_TYPES.includes(trace.answered ?? ''));
    if (dialogs.length > 0) this.#statement(`${dialogHandler(page, dialogs)};`);
    for (const { args, trace } of answers.filter((answer) => !dialogs.includes(answer))) {
      if (trace.answered !== 'filechooser') {
        this.#gap(`the agent answered the browser's ${trace.answered} prompt`);
        continue;
      }
      const chooser = numbered('fileChooser', ++this.#choosers);
      this.#statement(`const ${chooser} = ${page}.waitForEvent('filechooser');`);
      const files = (args.selectFiles ?? args.files ?? []) as string[];
      afterwards.push(`await (await ${chooser}).setFiles(${listLiteral(files)});`);
    }
    for (const id of [call, ...answers].flatMap(({ popups }) => popups).slice(0, 1)) {
      const popup = numbered('popup', this.#pages.size);
      this.#pages.set(id, popup);
      this.#statement(`const ${popup}Opened = ${page}.context().waitForEvent('page');`);
      afterwards.push(`const ${popup} = await ${popup}Opened;`);
    }
    for (const line of [...expressions.map((each) => `await ${each};`), ...afterwards]) this.#statement(line);
  }

  #url(url: string): string {
    const parsed = parseUrl(url);
    const isPreview = parsed && this.#recording.previewOrigins.has(parsed.origin);
    return stringLiteral(isPreview ? url.slice(parsed.origin.length) : url);
  }

  /** Results are redacted on their way out, and a replacement inside a literal could change where it ends. */
  #statement(line: string): void {
    if (this.#options.holdsSecret(line)) this.#gap('a line that held a secret');
    else this.#lines.push(line);
  }

  #gap(what: string): void {
    this.#gaps++;
    this.#lines.push(comment(`Not exported: ${what}.`));
  }
}

const DIALOG_TYPES = ['alert', 'confirm', 'prompt', 'beforeunload'];

/** The calls of `handle_dialog` that come next. */
function answersAmong(later: Recorded[]): RecordedCall[] {
  const [next] = later;
  return next?.kind === 'call' && next.trace.answered ? [next, ...answersAmong(later.slice(1))] : [];
}

/** Each dialog's handler sets up the next one's, since Playwright calls every handler that is in place. */
function dialogHandler(page: string, [answer, ...rest]: RecordedCall[]): string {
  const { acceptModal, accept, promptText } = answer?.args ?? {};
  const text =
    typeof promptText === 'string'
      ? stringLiteral(promptText)
      : answer?.trace.answered === 'prompt'
        ? 'dialog.defaultValue()'
        : '';
  const reply = (acceptModal ?? accept) === false ? 'dialog.dismiss()' : `dialog.accept(${text})`;
  return `${page}.once('dialog', (dialog) => ${rest.length > 0 ? `{ ${dialogHandler(page, rest)}; return ${reply}; }` : reply})`;
}

function numbered(name: string, number: number): string {
  return number === 1 ? name : `${name}${number}`;
}
