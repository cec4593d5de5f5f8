import type { BrowserSession, ToolResult } from 'tabwarden';

/** What stands just before a ref in a snapshot, such as `button "Save"`. A pattern may also match the states after it. */
export type Control = string | RegExp;

/** Which of several like controls is meant. */
export interface Place {
  /** Text on the same line. */
  row?: string;
  /** Text that comes before it. */
  after?: string;
  /** Counts from 0, or back from -1. */
  nth?: number;
}

export type Target = Control | [Control, Place];

export interface Call {
  tool: string;
  args: object;
  result: ToolResult;
  ms: number;
}

/** Lines that a diff removes are no longer on the page. */
function stillShown(text: string) {
  return /^@@ /m.test(text) ? text.replace(/^-.*$/gm, '') : text;
}

/** Finds a ref in a result. */
export function findRef(text: string, target: Target) {
  const [control, { row = '', after = '', nth = 0 }] = Array.isArray(target) ? target : [target, {} as Place];
  const shown = stillShown(text);
  if (!shown.includes(after)) return undefined;
  const lines = shown.slice(shown.indexOf(after)).split('\n');
  const literal = (words: string) => new RegExp(`(?<![\\w-])${words.replace(/[^\w\s]/g, '\\$&')}(?= \\[)`);
  const pattern = new RegExp(typeof control === 'string' ? literal(control) : control, 'g');
  const refs = lines
    .filter((line) => line.includes(row))
    .flatMap((line) => [...line.matchAll(pattern)].map(({ index }) => /(?<!\\)\[(\w*e\d+)\]/.exec(line.slice(index))));
  return refs.at(nth)?.[1];
}

/**
 * Stands in for a model on one tab. It knows only the text of tool results, and acts only by ref. A call
 * that is not `ok` throws, and so does a control that is neither in the last result nor in one fresh read.
 */
export class Driver {
  readonly calls: Call[] = [];
  pageId = '';
  /** The text of the last result. */
  text = '';
  readonly #session: Pick<BrowserSession, 'call'>;
  readonly #origin: string;

  constructor(session: Pick<BrowserSession, 'call'>, origin: string) {
    this.#session = session;
    this.#origin = origin;
  }

  /** Makes a call, whatever comes of it. */
  async attempt(tool: string, args: object = {}) {
    const startedAt = performance.now();
    const result = await this.#session.call(
      tool,
      tool === 'open_browser_page' ? args : { pageId: this.pageId, ...args },
    );
    this.calls.push({ tool, args, result, ms: performance.now() - startedAt });
    this.pageId ||= result.pageId ?? '';
    this.text = result.text;
    return result;
  }

  async call(tool: string, args: object = {}) {
    return textIfOk(tool, args, await this.attempt(tool, args));
  }

  async ref(target: Target) {
    const isCounted = Array.isArray(target) && target[1].nth !== undefined;
    const ref = (isCounted ? undefined : findRef(this.text, target)) ?? findRef(await this.read(), target);
    if (!ref) throw new Error(`The page shows no ${[target].flat().map(describe).join(' ')}:\n${this.text}`);
    return ref;
  }

  goto(path: string) {
    const url = `${this.#origin}${path}`;
    if (this.pageId) return this.call('navigate_page', { type: 'url', url });
    return this.call('open_browser_page', { url, forceNew: true });
  }

  async read(target?: Target) {
    return this.call('read_page', { full: true, ...(target && { ref: await this.ref(target) }) });
  }

  /** For what may come later, such as a kernel's output. It makes no call if the last result shows the text. */
  async waitFor(text: string) {
    return stillShown(this.text).includes(text)
      ? this.text
      : this.call('read_page', { waitFor: text, timeoutMs: 45_000 });
  }

  /** If the page has replaced the control meanwhile, it chooses again once, as the result tells it to. */
  async click(target: Target, options: object = {}) {
    const args = { ref: await this.ref(target), ...options };
    const result = await this.attempt('click_element', args);
    if (result.code !== 'stale_ref') return textIfOk('click_element', args, result);
    return this.call('click_element', { ref: await this.ref(target), ...options });
  }

  async hover(target: Target) {
    return this.call('hover_element', { ref: await this.ref(target) });
  }

  async type(target: Target, text: string, options: { submit?: boolean } = {}) {
    return this.call('type_in_page', { ref: await this.ref(target), text, ...options });
  }

  typeAtFocus(text: string, options: { submit?: boolean } = {}) {
    return this.call('type_in_page', { text, ...options });
  }

  async press(key: string, target?: Target) {
    return this.call('type_in_page', { key, ...(target && { ref: await this.ref(target) }) });
  }

  async fill(entries: [Target, string | { secret: string }][], options: { submit?: boolean } = {}) {
    const fields = [];
    for (const [target, value] of entries) {
      fields.push({ ref: await this.ref(target), ...(typeof value === 'string' ? { value } : value) });
    }
    return this.call('fill_form', { fields, ...options });
  }

  async drag(from: Target, to: Target, points: object = {}) {
    return this.call('drag_element', { fromRef: await this.ref(from), toRef: await this.ref(to), ...points });
  }

  answer(args: { acceptModal?: boolean; promptText?: string; selectFiles?: string[] }) {
    return this.call('handle_dialog', args);
  }

  /** Every call and its result, as a model would have seen them. */
  transcript() {
    const entry = ({ tool, args, result, ms }: Call) =>
      `>>> ${tool} ${JSON.stringify(args)} (${result.status}, ${Math.round(ms)} ms)\n${result.text}\n`;
    return this.calls.map(entry).join('\n');
  }
}

function textIfOk(tool: string, args: object, { status, text }: ToolResult) {
  if (status !== 'ok') throw new Error(`${tool} ${JSON.stringify(args)} was ${status}:\n${text}`);
  return text;
}

function describe(part: Control | Place) {
  return typeof part === 'string' || part instanceof RegExp ? String(part) : JSON.stringify(part);
}
