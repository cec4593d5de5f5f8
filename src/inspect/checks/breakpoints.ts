import type { Operation } from '../../browser/tab/operation.js';
import { ignore } from '../../common/waiting.js';

/** No phone is narrower, and few screens are wider. */
const WIDTHS = { least: 320, most: 2560 };
/** In a media query these go by the browser's own font size, whatever the page sets. */
const PIXELS_IN: Record<string, number> = { px: 1, em: 16, rem: 16 };
/** The browser gives a query in one spelling: `(min-width: 40em)`, `(width >= 640px)` or `(400px < width <= 700px)`. */
const CONDITION = /\((?:([\d.]+)(\w+) ([<>]=?) )?(min-|max-)?width(?:(:| [<>]=?) ([\d.]+)(\w+))?\)/g;

/** Each width at which one of the page's media queries gives another answer than at a pixel less, narrowest first. */
export async function findBreakpoints(operation: Operation): Promise<number[]> {
  const { session } = await operation.link();
  // Unlike the page's own scripts, the browser can also read a sheet from another origin.
  const { medias } = await operation.step(async () => {
    await Promise.all([session.send('DOM.enable'), session.send('CSS.enable')]);
    return session.send('CSS.getMediaQueries').finally(() => {
      session.send('CSS.disable').catch(ignore);
      session.send('DOM.disable').catch(ignore);
    });
  });
  const widths = medias
    .flatMap(({ text }) => [...text.matchAll(CONDITION)])
    .flatMap(([, before, beforeUnit, beforeSign, bound, sign = '', after, afterUnit]) => [
      firstWidthPast(before, beforeUnit, beforeSign === '<=' || beforeSign === '>'),
      firstWidthPast(after, afterUnit, bound === 'min-' || sign === ' >=' || sign === ' <'),
    ]);
  return [...new Set(widths)].filter((width) => width > WIDTHS.least && width <= WIDTHS.most).sort((a, b) => a - b);
}

/** `isOnWideSide`: the length itself counts with the widths above it. */
function firstWidthPast(length: string | undefined, unit = '', isOnWideSide: boolean): number {
  const pixels = Number(length) * (PIXELS_IN[unit] ?? Number.NaN);
  return isOnWideSide ? Math.ceil(pixels) : Math.floor(pixels) + 1;
}
