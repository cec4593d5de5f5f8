const MOST_PAGES = 2;
const ABORT_SHARE = 0.04;
const CRASH_SHARE = 0.004;

const click = (id) => ['click_element', () => ({ selector: `#${id}` })];

/** A weight, a tool, and its arguments beside `pageId`. */
const MOVES = [
  [16, 'read_page', ({ pick }) => pick([{}, { full: true }, { query: 'count' }, { cursor: 'c1-1' }])],
  [14, ...click('count')],
  [6, ...click('fetch')],
  [4, ...click('error')],
  [3, ...click('alert')],
  [3, ...click('confirm')],
  [2, ...click('next')],
  [0.5, ...click('popup')],
  [0.5, ...click('file')],
  [4, 'hover_element', ({ ref }) => ({ ref })],
  [5, 'click_element', ({ ref }) => ({ ref })],
  [8, 'type_in_page', ({ pick }) => ({ selector: '#text', ...pick([{ text: 'words' }, { key: 'End' }]) })],
  [3, 'fill_form', ({ pick }) => ({ fields: [{ selector: '#size', value: pick(['S', 'M', 'XL']) }] })],
  [1, 'screenshot_page', () => ({})],
  [3, 'navigate_page', ({ pick, url }) => pick([{ url }, { type: 'back' }, { type: 'reload' }])],
  [2, 'handle_dialog', () => ({ accept: true })],
  [1, 'run_playwright_code', () => ({ code: 'return page.title()' })],
  [2, 'click_element', ({ pick }) => pick([{}, { ref: 7 }, { selector: 'div[' }])],
  [1, 'close_page', () => ({})],
];
const TOTAL_WEIGHT = MOVES.reduce((sum, [weight]) => sum + weight, 0);

/** Plays a careless model on one session. Its choices come from `random`, and from what the last result said. */
export class Agent {
  crashes = 0;
  #last = {};

  constructor({ name, session, url, random }) {
    Object.assign(this, { name, session, url, random });
  }

  /** Makes one call, and returns the tool with its result. */
  async move() {
    const [tool, args] = this.#choose();
    if (args.pageId && this.random() < CRASH_SHARE) this.#crash(args.pageId);
    const signal = this.random() < ABORT_SHARE ? AbortSignal.timeout(Math.floor(this.random() * 300)) : undefined;
    this.#last = await this.session.call(tool, args, { signal });
    return { tool, result: this.#last };
  }

  #choose() {
    const pick = (list) => list[Math.floor(this.random() * list.length)];
    const pageIds = this.session.pages().map(({ pageId }) => pageId);
    const { code, data, pageId, text = '' } = this.#last;
    if (pageIds.length > MOST_PAGES) return ['close_page', { pageId: pageIds.at(-1) }];
    if (pageIds.length === 0 || this.random() < 0.005) return ['open_browser_page', { url: this.url, forceNew: true }];
    if (this.random() < 0.02) return ['list_browser_pages', {}];
    // Mostly it does as it is told, or it would spend the run on stopped pages.
    if (this.random() < 0.8) {
      if (code === 'page_crashed') return ['navigate_page', { pageId, type: 'reload' }];
      if (code === 'dialog_open' || data?.dialog) return ['handle_dialog', { pageId, accept: pick([true, false]) }];
    }
    let point = this.random() * TOTAL_WEIGHT;
    const [, tool, argumentsOf] = MOVES.find(([weight]) => {
      point -= weight;
      return point < 0;
    });
    const ref = pick(text.match(/\be\d+\b/g) ?? ['e1']);
    return [tool, { pageId: pick(pageIds), ...argumentsOf({ pick, ref, url: this.url }) }];
  }

  /** The renderer dies at some point of the call that follows. */
  #crash(pageId) {
    if (!this.session.pages().some((page) => page.pageId === pageId)) return;
    this.crashes++;
    const page = this.session.page(pageId);
    const crashing = page.context().newCDPSession(page);
    crashing.then((cdp) => cdp.send('Page.crash')).catch(() => undefined);
  }
}
