import { isVisible, type LayoutBox, lineage } from './boxes.js';
import type { Fault } from './faults.js';
import type { Layout } from './layout.js';
import { areaOf } from './rects.js';

const CSS_URL = /url\("((?:[^"\\]|\\.)*)"\)/g;

/** Pictures that failed to load where they would be seen. */
export function findBrokenImages({ boxes }: Layout): Fault[] {
  let failed: Set<string> | undefined;
  return boxes.flatMap((box): Fault | [] => {
    const { element, order, backgroundImage } = box;
    let url = box.tag === 'img' ? brokenSourceOf(element as HTMLImageElement) : undefined;
    const isBackground = url === undefined && backgroundImage.includes('url(') && areaOf(box.rect) > 4;
    if (isBackground) {
      failed ??= failedUrls();
      url = Array.from(backgroundImage.matchAll(CSS_URL), ([, each = '']) => each).find((each) => failed?.has(each));
    }
    if (url === undefined || !isVisible(box)) return [];
    const cause = isBackground ? { element, property: 'background-image' } : undefined;
    const detail = url.startsWith('data:') ? 'data:' : url;
    return { kind: 'image', element, order, severity: areaOf(box.rect), detail, group: detail, cause };
  });
}

function brokenSourceOf(image: HTMLImageElement): string | undefined {
  const hasSource = image.getAttribute('src') || image.currentSrc;
  if (!hasSource || !image.complete || image.naturalWidth > 0 || image.naturalHeight > 0) return undefined;
  const isTracker = ['width', 'height'].every((side) => /^[01]$/.test(image.getAttribute(side) ?? ''));
  return isTracker ? undefined : image.currentSrc || image.src;
}

/** A background has no state of its own, so this goes by the last answer to each request. */
function failedUrls(): Set<string> {
  const entries = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
  const last = new Map(entries.map((entry) => [entry.name, entry]));
  // A dev server answers any path with its home page.
  const hasFailed = (entry: PerformanceResourceTiming): boolean =>
    entry.responseStatus >= 400 || Reflect.get(entry, 'contentType') === 'text/html';
  return new Set([...last.values()].filter(hasFailed).map(({ name }) => name));
}

/** Fonts that failed to load, and that are some element's first choice. A fallback that fails is not missed. */
export function findBrokenFonts({ boxes, texts }: Layout): Fault[] {
  const faces = [...(document.fonts as unknown as Iterable<FontFace>)];
  const variantOf = ({ family, weight, style, unicodeRange }: FontFace): string =>
    [family, weight, style, unicodeRange].join();
  const loaded = new Set(faces.filter(({ status }) => status === 'loaded').map(variantOf));
  const broken = faces.filter((face) => face.status === 'error' && !loaded.has(variantOf(face)));
  return [...new Set(broken.map(({ family }) => unquoted(family)))].flatMap((family): Fault | [] => {
    const asksFor = ({ fontFamily }: CSSStyleDeclaration): boolean =>
      unquoted(fontFamily.split(',', 1)[0] ?? '').toLowerCase() === family.toLowerCase();
    const drawsIcon = ({ element, children }: LayoutBox): boolean =>
      children.length === 0 && asksFor(getComputedStyle(element, '::before'));
    const user = texts.find(({ box }) => asksFor(box.style))?.box ?? boxes.find(drawsIcon);
    if (!user) return [];
    const { element, order } = lineage(user).findLast(({ style }) => asksFor(style)) ?? user;
    const cause = { element, property: 'font-family' };
    return { kind: 'font', element, order, severity: 1, detail: family, group: family, cause };
  });
}

function unquoted(family: string): string {
  return family.trim().replace(/^["']|["']$/g, '');
}
