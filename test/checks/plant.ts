import type { BrowserSession, Finding } from 'tabwarden';

/** Ways to break a page, each with the kind of finding that should report it. */
const RECIPES = {
  'too wide': 'overflow',
  'cut sideways': 'clipped',
  'cut below': 'clipped',
  'moved over text': 'overlap',
  covered: 'covered',
  faded: 'contrast',
  'missing image': 'image',
  'missing font': 'font',
  'no name': 'accessibility',
} satisfies Record<string, Finding['kind']>;

type Recipe = keyof typeof RECIPES;

/**
 * Runs in the page. Applies each recipe to an element that the seed picks, and marks it. A recipe that turns out to
 * break nothing, by the browser's own hit test or measure, is undone and tried elsewhere. It shares no code with the checks.
 */
async function plantInPage(seed: number) {
  let state = seed * 2654435761;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const shuffled = <T>(items: T[]) =>
    items
      .map((item) => ({ item, at: random() }))
      .sort((a, b) => a.at - b.at)
      .map(({ item }) => item);
  const wordsOf = (element: Element) =>
    [...element.childNodes].find((node): node is Text => node instanceof Text && /\p{L}{3}/u.test(node.data));
  const lineOf = (element: Element) => {
    const range = new Range();
    range.selectNode(wordsOf(element) ?? element);
    return [...range.getClientRects()].find(({ width }) => width > 10) ?? new DOMRect();
  };
  const stackAt = ({ x, y, width, height }: DOMRect) => document.elementsFromPoint(x + width / 2, y + height / 2);
  const show = (element: Element) => element.scrollIntoView({ block: 'center', behavior: 'instant' });
  const isSeen = (element: Element) => {
    show(element);
    return element.contains(stackAt(lineOf(element))[0] ?? null) && element.getBoundingClientRect().height > 8;
  };
  const all = [...document.querySelectorAll<HTMLElement>('body *')].filter(
    (each) =>
      each instanceof HTMLElement &&
      each.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      !each.closest('[aria-hidden=true],[inert],:disabled,[aria-disabled=true],textarea,select'),
  );
  const texts = all.filter((each) => wordsOf(each) && lineOf(each).width > 40);
  const controls = all.filter((each) => each.matches('a[href],button'));
  const used: Element[] = [];
  const style = (element: HTMLElement, declarations: string) => {
    element.style.cssText += `;transition:none!important;${declarations.replaceAll(';', '!important;')}`;
  };
  const hides = 'overflow:hidden;text-overflow:clip;display:inline-block;min-width:0;min-height:0;padding:0;flex:none;';

  const recipes: Record<
    string,
    [candidates: HTMLElement[], apply: (element: HTMLElement) => Promise<unknown> | unknown]
  > = {
    'too wide': [
      texts,
      (element) => {
        const before = document.documentElement.scrollWidth;
        style(element, `display:block;min-width:${Math.round(innerWidth * (1.1 + random()))}px;`);
        scrollTo({ left: 1e5, behavior: 'instant' });
        const scrolls = scrollX > 0;
        scrollTo({ left: 0, behavior: 'instant' });
        return scrolls && document.documentElement.scrollWidth > before;
      },
    ],
    'cut sideways': [
      texts,
      (element) => {
        style(element, `${hides}white-space:nowrap;width:${lineOf(element).width * (0.4 + random() * 0.3)}px;`);
        const [line, box] = [lineOf(element), element.getBoundingClientRect()];
        return line.right > box.right + 10 && line.left < box.right - 10;
      },
    ],
    'cut below': [
      texts,
      (element) => {
        const { height } = lineOf(element);
        style(element, `${hides}line-height:${height}px;height:${height * 0.55}px;box-sizing:content-box;`);
        return lineOf(element).top < element.getBoundingClientRect().bottom - 5;
      },
    ],
    'moved over text': [
      texts,
      (element) => {
        const at = texts.indexOf(element);
        const other = [texts[at - 1], texts[at + 1]].find(
          (each) => each && isFree(each) && !each.contains(element) && !element.contains(each),
        );
        if (!other || !isSeen(other)) return false;
        const [from, to] = [lineOf(element), lineOf(other)];
        style(
          element,
          `position:relative;background:none;left:${to.x - from.x + random() * 10}px;top:${to.y - from.y + random() * 3}px;`,
        );
        const stack = stackAt(new DOMRect(to.x + 15, to.y, 10, to.height));
        const isMixed =
          element.contains(stack[0] ?? null) &&
          stack.includes(other) &&
          Math.abs(lineOf(element).y - lineOf(other).y) < 4;
        if (isMixed) used.push(other);
        return isMixed;
      },
    ],
    covered: [
      controls,
      (element) => {
        const cover = document.createElement('div');
        const { x, y, width, height } = element.getBoundingClientRect();
        cover.style.cssText = `position:absolute;margin:0;left:0;top:0;z-index:9999;width:${width + 8}px;height:${height + 8}px`;
        if (random() < 0.5) cover.style.background = 'tomato';
        element.after(cover);
        const at = cover.getBoundingClientRect();
        Object.assign(cover.style, { left: `${x - at.x - 4}px`, top: `${y - at.y - 4}px` });
        return stackAt(lineOf(element))[0] === cover || cover.remove();
      },
    ],
    faded: [
      texts,
      (element) => {
        const share = Math.round(12 + random() * 15);
        style(element, `color:color-mix(in srgb, ${getComputedStyle(element).color} ${share}%, transparent);`);
        return true;
      },
    ],
    'missing image': [
      texts,
      async (element) => {
        const image = Object.assign(new Image(16, 16), { alt: 'Icon', src: `data:image/png;base64,AAAA${seed}` });
        element.append(image);
        await image.decode().catch(() => {});
        return image;
      },
    ],
    'missing font': [
      texts,
      async (element) => {
        const face = new FontFace(`Planted${seed}`, `url(/planted-${seed}.woff2)`);
        document.fonts.add(face);
        style(element, `font-family:Planted${seed},${getComputedStyle(element).fontFamily};`);
        return face.load().then(
          () => false,
          () => true,
        );
      },
    ],
    'no name': [
      controls,
      (element) => {
        const { width, height } = element.getBoundingClientRect();
        style(element, `display:inline-block;width:${width}px;height:${height}px;`);
        for (const name of ['aria-label', 'aria-labelledby', 'title']) element.removeAttribute(name);
        element.replaceChildren();
        return true;
      },
    ],
  };

  const isFree = (element: Element) => used.every((each) => !each.contains(element) && !element.contains(each));
  const planted: string[] = [];
  // Those that move other things go first, so that each fault is still there at the end.
  const order = [
    'too wide',
    'cut sideways',
    'cut below',
    'missing image',
    'missing font',
    'no name',
    'faded',
    'moved over text',
    'covered',
  ];
  for (const name of order) {
    const [candidates, apply] = recipes[name];
    for (const element of shuffled(candidates).slice(0, 30)) {
      if (!isFree(element) || !isSeen(element)) continue;
      const before = element.style.cssText;
      const outcome = await apply(element);
      if (!outcome) {
        element.style.cssText = before;
        continue;
      }
      (outcome instanceof Element ? outcome : element).setAttribute('data-planted', name);
      used.push(element);
      planted.push(name);
      break;
    }
  }
  scrollTo({ left: 0, top: 0, behavior: 'instant' });
  return planted;
}

/** Plants up to one fault of each recipe in an open page, and says of each whether one `check_page` names its element. */
export async function plantAndCheck(session: BrowserSession, pageId: string, seed: number) {
  // tsx wraps named functions in a helper that the page does not have.
  const script = `{ const __name = (value) => value; (${plantInPage})(${seed}) }`;
  const planted = await session.page(pageId).evaluate<Recipe[]>(script);
  const { data } = await session.checkPage({ pageId });
  const refsOf = ({ kind, ref, otherRef, repeatRefs }: Finding) => [ref, kind === 'overlap' && otherRef, ...repeatRefs];
  const named = data.findings.flatMap((finding) =>
    refsOf(finding).flatMap((ref) => (ref ? { kind: finding.kind, ref } : [])),
  );
  const code = `const marks = [];
    for (const ref of ${JSON.stringify(named.map(({ ref }) => ref))}) marks.push(await page.getByRef(ref).getAttribute('data-planted'));
    return marks`;
  let run = await session.runPlaywrightCode({ pageId, code });
  while (run.data.deferredResultId)
    run = await session.runPlaywrightCode({ pageId, deferredResultId: run.data.deferredResultId });
  const marks = run.data.value as (string | null)[];
  return planted.map((recipe) => ({
    recipe,
    isFound: named.some(({ kind }, at) => marks[at] === recipe && kind === RECIPES[recipe]),
  }));
}
