/** Functions that go into an exported test which needs them, for inputs that Playwright has no one call for. */
export const HELPERS = {
  paste: `/** Editors indent or join typed lines, and take what is pasted as it is. */
async function paste(page: Page, text: string) {
  for (const frame of page.frames()) {
    await frame.locator(':focus:not(iframe)').evaluateAll((focused, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', text);
      const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
      if (document.hasFocus()) focused.at(-1)?.dispatchEvent(event);
    }, text);
  }
}`,

  animationsEnded: `/** A dialog may take the focus once it has faded in. */
function animationsEnded(page: Page) {
  const isRunning = () => document.getAnimations().some((one) => one.playState === 'running' && one.effect?.getComputedTiming().endTime !== Infinity);
  return expect.poll(() => page.evaluate(isRunning)).toBe(false);
}`,

  selectText: `/** Selects words in an element, or else all of its text. */
async function selectText(target: Locator, { words = '', occurrence = 0, collapse = false } = {}) {
  await target.evaluate(async (element, { words, occurrence, collapse }) => {
    const pause = () => new Promise((resolve) => setTimeout(resolve, 150));
    (element.closest<HTMLElement>('[contenteditable]') ?? element).focus();
    await pause();
    const nodes: Text[] = [];
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) nodes.push(walker.currentNode as Text);
    const field = element.matches('input,textarea') ? (element as HTMLInputElement) : undefined;
    const text = field?.value ?? nodes.map(({ data }) => data).join('');
    const pattern = words.replace(/[^\\w\\s]/g, '\\\\$&').replace(/\\s+/g, '\\\\s*') || '\\\\S[^]*(?<=\\\\S)|^';
    const match = [...text.matchAll(new RegExp(pattern, 'g'))][occurrence];
    if (!match) throw new Error(\`There are no words "\${words}" to select.\`);
    const end = match.index + match[0].length;
    const start = collapse ? end : match.index;
    if (field) return field.setSelectionRange(start, end);
    const pointAt = (offset: number, isEnd: boolean): [Node, number] => {
      for (const node of nodes) {
        if (offset < node.length + Number(isEnd)) return [node, offset];
        offset -= node.length;
      }
      return [element, 0];
    };
    getSelection()?.setBaseAndExtent(...pointAt(start, start === end), ...pointAt(end, true));
    // An editor takes a moment to learn of the selection.
    await pause();
  }, { words, occurrence, collapse });
}`,

  mock: `type Mock = { method?: string; status?: number; contentType?: string; body?: string; delayMs?: number; abort?: boolean };

/** Answers, delays or fails the requests that match. With no status, they go on to the server. */
async function mock(page: Page, url: RegExp, { method, delayMs = 0, abort, ...answer }: Mock) {
  await page.context().route(url, async (route) => {
    if (method && route.request().method() !== method) return route.fallback();
    await new Promise((resolve) => setTimeout(resolve, delayMs));
    await (abort ? route.abort() : answer.status ? route.fulfill(answer) : route.continue());
  });
}`,

  recordWrites: `/** Collects the requests that changed something on a server, with the fields of their bodies. */
function recordWrites(page: Page) {
  const writes: { method: string; url: string; fields: Record<string, string> }[] = [];
  const leaves = (value: unknown, path: string[]): string[][] =>
    value !== null && typeof value === 'object'
      ? Object.entries(value).flatMap(([key, inner]) => leaves(inner, [...path, key]))
      : [[path.join('.'), String(value)]];
  const fieldsOf = (body: string) => {
    if (body.startsWith('--')) return [...body.matchAll(/; name="([^"]*)"\\r\\n\\r\\n([^]*?)\\r\\n--/g)].map((part) => part.slice(1));
    try {
      return leaves(JSON.parse(body), []);
    } catch {
      return new URLSearchParams(body);
    }
  };
  page.context().on('response', (response) => {
    const request = response.request();
    if (request.method() === 'GET' || response.status() >= 400) return;
    writes.push({ method: request.method(), url: request.url(), fields: Object.fromEntries(fieldsOf(request.postData() ?? '')) });
  });
  /** Waits for such a request. Each one counts once. */
  return async (method: string, url: RegExp, fields: Record<string, unknown> = {}) => {
    const wanted = expect.objectContaining({ method, url: expect.stringMatching(url), fields: expect.objectContaining(fields) });
    await expect.poll(() => writes).toContainEqual(wanted);
    writes.splice(writes.findIndex((write) => wanted.asymmetricMatch(write)), 1);
  };
}`,

  drag: `type Place = { on?: Locator; x?: number; y?: number };

/** Libraries that drag by pointer need to see it set off, travel and come to rest. */
async function drag(page: Page, from: Place, to: Place, { touch = false } = {}) {
  const pointOf = async ({ on, x, y }: Place) => {
    const box = (await on?.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
    return { x: box.x + (x ?? box.width / 2), y: box.y + (y ?? box.height / 2) };
  };
  const finger = touch ? await page.context().newCDPSession(page) : undefined;
  await to.on?.scrollIntoViewIfNeeded();
  await from.on?.scrollIntoViewIfNeeded();
  let [at, end] = [await pointOf(from), await pointOf(to)];
  const glide = async (goal: typeof at, steps: number) => {
    for (let left = steps; left > 0; left--) {
      at = { x: at.x + (goal.x - at.x) / left, y: at.y + (goal.y - at.y) / left };
      await (finger?.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [at] }) ?? page.mouse.move(at.x, at.y));
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    await page.waitForTimeout(250);
  };
  const past = (pixels: number, origin: typeof at, base: typeof at) => {
    const share = pixels / (Math.hypot(end.x - origin.x, end.y - origin.y) || 1);
    return { x: base.x + (end.x - origin.x) * share, y: base.y + (end.y - origin.y) * share };
  };
  const start = at;
  if (finger) await finger.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [at] });
  else await page.mouse.move(at.x, at.y).then(() => page.mouse.down());
  if (finger && to.x === undefined) await page.waitForTimeout(320);
  if (to.on && !(await to.on.evaluate((element, { x, y }) => element.contains(document.elementFromPoint(x, y)) || window !== top, end))) {
    await glide(past(24, start, start), 3);
    await to.on.evaluate((element) => element.scrollIntoView({ block: 'center', inline: 'nearest' }));
    end = await pointOf(to);
  }
  await glide(end, 12);
  if (to.x === undefined) await glide(past(4, start, end), 2);
  await (finger?.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] }) ?? page.mouse.up());
}`,
};

export type Helper = keyof typeof HELPERS;
