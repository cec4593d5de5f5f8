import { count } from '../common/text.js';
import { parseUrl } from '../common/url.js';
import type { Hidden } from '../redaction/marks.js';
import { assertionsFor, expectationFor, MANY_GONE, writeArguments } from './assertions.js';
import { movesClock } from './conditions.js';
import { HELPERS, type Helper } from './helpers.js';
import { NotExportable, type Scope } from './inputs.js';
import type { Recorded, RecordedCall, Recording, Write } from './recorded-call.js';
import { comment, listLiteral, optionsLiteral, stringLiteral } from './source-text.js';
import { enteredTexts, expressionsFor } from './statements.js';
import { chosenSteps, outlineOf, stepsOf } from './steps.js';
import { Variables } from './variables.js';

/** A Playwright test of what was done on a page. */
export interface ExportedTest {
  /** A whole file for `@playwright/test`. */
  source: string;
  /** How many places in it are marked as not exported. */
  gaps: number;
}

export interface WrittenTest extends ExportedTest {
  /** A comment that numbers the steps of the whole record. */
  outline: string;
}

export interface ExportOptions {
  title?: string;
  /** The numbers of the steps that go in. All do by default. */
  steps?: readonly number[];
  /** Whether the agent may still see what was on a page at this URL. */
  mayShow(url: string): boolean;
  isPrivate(pageId: string): boolean;
  findSecrets(text: string): Hidden[];
}

/** A request that this many steps made, with nothing of theirs in it, is the app's own background. */
const BACKGROUND_STEPS = 3;
const MAX_WRITES = 2;
/** Playwright waits for nothing before these. */
const AT_FOCUS = ['keys', 'insert', 'paste', 'press'];

export function exportTest(recording: Recording, options: ExportOptions): Promise<WrittenTest> {
  return new TestWriter(recording, options).write();
}

class TestWriter {
  readonly #recording: Recording;
  readonly #options: ExportOptions;
  readonly #lines: string[] = [];
  readonly #pages = new Map<string, string>();
  readonly #entered: string[];
  readonly #variables: Variables;
  readonly #background = new Set<string | undefined>();
  #gaps = 0;
  #lastUrl: string | undefined;
  #choosers = 0;
  readonly #helpers = new Set<Helper>();
  #followsSearch = false;
  #followsAnimation = false;

  constructor(recording: Recording, options: ExportOptions) {
    this.#recording = recording;
    this.#options = options;
    this.#variables = new Variables(options.findSecrets);
    this.#pages.set(recording.pageId, 'page');
    this.#entered = recording.entries.flatMap((entry) => (entry.kind === 'call' ? enteredTexts(entry.args) : []));
  }

  async write(): Promise<WrittenTest> {
    const { entries, startUrl, dropped } = this.#recording;
    const steps = stepsOf(entries);
    const chosen = chosenSteps(steps, this.#options.steps);
    const calls = entries.filter((entry) => entry.kind === 'call');
    const [first] = entries;
    await this.#findBackground(calls);
    this.#openPages();
    if (first?.kind === 'call' && first.trace.url !== undefined) await this.#noteLogin(calls);
    else {
      this.#gap('what the user did on this page before the agent came to it, such as signing in');
      const isOpen = this.#options.mayShow(startUrl) && !this.#options.isPrivate(this.#recording.pageId);
      if (isOpen) this.#statement(`await page.goto(${this.#url(startUrl)});`);
      this.#lastUrl = startUrl;
    }
    for (const [at, step] of steps.entries()) {
      if (!chosen.includes(step)) continue;
      if (at > 0 && !chosen.includes(steps[at - 1] ?? [])) this.#resumeAt(step);
      for (const [index, entry] of step.entries()) await this.#entry(entry, step.slice(index + 1));
    }
    if (dropped > 0) this.#gap(`${count(dropped, 'later call')}, which came after the record was full`);

    const { title: given = '', findSecrets } = this.#options;
    const title = given && findSecrets(stringLiteral(given)).length === 0 ? given : 'recorded flow';
    if (this.#helpers.has('recordWrites')) this.#lines.unshift('const expectWrite = recordWrites(page);');
    const body = this.#lines
      .join('\n')
      .trim()
      .replace(/^(?=.)/gm, '  ');
    const { names } = this.#variables;
    const helpers = [...this.#helpers].map((name) => HELPERS[name]);
    const types = ['Locator', 'Page'].filter((type) => helpers.some((helper) => helper.includes(`: ${type}`)));
    const blocks = [
      `import { expect, ${types.map((type) => `type ${type}, `).join('')}test } from '@playwright/test';`,
      this.#previewNote(),
      names.length > 0 && comment(`Set these environment variables: ${names.join(', ')}.`),
      this.#deviceOptions(),
      `test(${stringLiteral(title)}, async ({ page${this.#recording.others ? ', browser' : ''} }) => {\n${body}\n});`,
      ...helpers,
    ];
    return {
      source: `${blocks.filter(Boolean).join('\n\n')}\n`,
      gaps: this.#gaps,
      outline: outlineOf(steps, (entry) => this.#isHidden(entry)),
    };
  }

  /** Each identity has a context of its own. */
  #openPages(): void {
    const { others = [], entries } = this.#recording;
    const firstPages = new Map([[this.#recording.identity, 'page']]);
    for (const { pageId, identity } of others) {
      const [page, sibling] = [numbered('page', this.#pages.size + 1), firstPages.get(identity)];
      this.#pages.set(pageId, page);
      if (!sibling) firstPages.set(identity, page);
      this.#statement(
        `const ${page} = await ${sibling ? `${sibling}.context()` : '(await browser.newContext())'}.newPage();`,
      );
    }
    if (entries.some(movesClock))
      for (const page of firstPages.values()) this.#statement(`await ${page}.clock.install();`);
  }

  /** Goes to where a step began, if the steps that led there are left out. */
  #resumeAt([entry]: Recorded[]): void {
    const page = entry && this.#pages.get(entry.pageId);
    if (entry?.kind !== 'call' || !page || entry.trace.url !== undefined || this.#isHidden(entry)) return;
    const [url = ''] = entry.urls;
    if (url !== this.#lastUrl) this.#statement(`await ${page}.goto(${this.#url(url)});`);
  }

  async #noteLogin(calls: RecordedCall[]): Promise<void> {
    const signsIn = calls.some(({ trace }) =>
      trace.inputs.some((input) => 'text' in input && typeof input.text !== 'string'),
    );
    if (!signsIn && (await this.#recording.wasSignedIn))
      this.#gap(
        'the session that the browser already had on this site. If it is a login, give the test a storageState',
      );
  }

  async #findBackground(calls: RecordedCall[]): Promise<void> {
    const steps = new Map<string | undefined, number>();
    for (const { outcome, trace } of calls) {
      const writes = (await outcome).writes.filter(({ holdsEntered }) => !holdsEntered);
      for (const key of new Set(writes.map((write) => writeArguments(write, this.#entered)))) {
        steps.set(key, (steps.get(key) ?? 0) + 1);
        if (trace.inputs.length === 0 && !trace.answered) this.#background.add(key);
      }
    }
    for (const [key, times] of steps) if (times >= BACKGROUND_STEPS) this.#background.add(key);
  }

  /** The last ones, since typing may send a request for each key. Those with entered text leave no room for doubt. */
  #ownWrites(writes: Write[]): Write[] {
    const keyOf = (write: Write): string | undefined => writeArguments(write, this.#entered);
    const told = writes.filter((write) => this.#options.findSecrets(keyOf(write) ?? '').length === 0 && keyOf(write));
    const distinct = [...new Map(told.map((write) => [keyOf(write), write])).values()];
    const withEntered = distinct.filter(({ holdsEntered }) => holdsEntered);
    if (withEntered.length > 0) return withEntered.slice(-MAX_WRITES);
    return distinct.filter((write) => !this.#background.has(keyOf(write))).slice(0, 1);
  }

  #previewNote(): string | undefined {
    const { entries, previewOrigins } = this.#recording;
    const preview = entries.flatMap((entry) => (entry.kind === 'call' && entry.trace.preview) || []).at(0);
    const origin = preview?.origin ?? [...previewOrigins].at(0);
    if (previewOrigins.size === 0 || !origin) return undefined;
    const [url, command] = [stringLiteral(origin), preview?.command];
    const isTold = command !== undefined && this.#options.findSecrets(command).length === 0;
    const settings = `${isTold ? `webServer: { command: ${stringLiteral(command)}, url: ${url} }, ` : ''}use: { baseURL: ${url} }`;
    return `// URLs are relative. In playwright.config.ts, start the app with \`webServer\` and set \`use.baseURL\`:\n//   ${settings}`;
  }

  /** Playwright sets a device for a whole test, so one that came after the first input gives it only touch. */
  #deviceOptions(): string | undefined {
    const traces = this.#recording.entries.flatMap((entry) => (entry.kind === 'call' ? entry.trace : []));
    const device = traces.find((trace) => trace.device)?.device;
    const isTapped = traces.some(({ inputs }) =>
      inputs.some((input) => input.type === 'tap' || (input.type === 'drag' && input.isTouch)),
    );
    const isThroughout = device && traces.every((trace) => trace.device || trace.inputs.length === 0);
    const options = optionsLiteral({
      hasTouch: isTapped || (isThroughout && device.hasTouch) ? 'true' : undefined,
      userAgent: isThroughout ? stringLiteral(device.userAgent) : undefined,
    });
    return options && `test.use(${options});`;
  }

  async #entry(entry: Recorded, later: Recorded[]): Promise<void> {
    const page = this.#pages.get(entry.pageId);
    if (entry.kind === 'gap') return this.#gap(entry.note);
    if (!page) return this.#gap('a call on a tab whose opening could not be exported');
    if (this.#isHidden(entry)) return this.#gap('a call on a page that is now closed to the agent');
    if (entry.kind === 'expectation') {
      const place = await entry.place;
      const expectation = place && expectationFor(entry.text, place, page);
      return expectation
        ? this.#statement(`await ${expectation};`)
        : this.#gap('an expected text that Playwright cannot see');
    }
    if (this.#followsAnimation && entry.trace.inputs.some(({ type }) => AT_FOCUS.includes(type))) {
      this.#helpers.add('animationsEnded');
      this.#statement(`await animationsEnded(${page});`);
    }
    this.#followsAnimation = entry.trace.hasAnimated ?? false;
    // An answer is written with the call that raised its dialog.
    if (!entry.trace.answered) this.#action(entry, page, answersAmong(later));
    const outcome = await entry.outcome;
    this.#lastUrl = entry.urls.at(-1);
    this.#followsSearch = enteredTexts(entry.args).length > 0 && outcome.gone.length >= MANY_GONE;
    const isAsked = entry.trace.url !== undefined;
    // Only the first page's requests are collected.
    const writes = isAsked || (this.#recording.others && page !== 'page') ? [] : this.#ownWrites(outcome.writes);
    if (writes.length > 0) this.#helpers.add('recordWrites');
    const assertions = [
      ...writes.map((write) => `expectWrite(${writeArguments(write, this.#entered)})`),
      ...assertionsFor({ ...outcome, writes, url: isAsked ? undefined : outcome.url }, page, this.#entered),
    ];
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
      hasClock: this.#recording.entries.some(movesClock),
      followsSearch: this.#followsSearch,
      url: (url) => this.#url(url),
      use: (helper) => {
        this.#helpers.add(helper);
        return helper;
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
    return this.#variables.url(isPreview && url.startsWith(parsed.origin) ? url.slice(parsed.origin.length) : url);
  }

  /** Results are redacted on their way out, and a replacement inside a literal could change where it ends. */
  #statement(line: string): void {
    if (this.#options.findSecrets(line).length > 0) this.#gap('a line that held a secret');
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
