import type { Point } from '../protocol.js';
import { isInside, isVisible, type LayoutBox, lineage, perBox, type TextRun } from './boxes.js';
import { CLEAR, type Color, colorsIn, contrastRatio, fade, over, parseColor, toHex } from './colors.js';
import { anyAncestor, hasUncertainColors, hasUncertainShape, isReadable } from './effects.js';
import type { Fault } from './faults.js';
import { type Layout, REPLACED } from './layout.js';
import { backgroundLevel, compareLevels, textLevel } from './paint-order.js';
import { areaOf, centerOf, contains, heightOf, intersection, widthOf } from './rects.js';

/** WCAG 2 level AA. Large text is 24 px, or 18.66 px in bold. */
const NEEDED = { normal: 4.5, large: 3 };
const CANVAS: Record<string, Color> = { light: [255, 255, 255, 1], dark: [18, 18, 18, 1] };
const MAX_COMBINATIONS = 16;
/** A border this thick is a shape, such as a ribbon, that text may stand on. */
const SHAPE_BORDER = 10;

interface Pair {
  text: Color;
  background: Color;
}

/** Text that is too close in colour to what is painted behind it. Text on a picture cannot be judged, and is not. */
export function findLowContrast(layout: Layout): Fault[] {
  const canvas = canvasColor();
  const judged = new Set<LayoutBox>();
  return layout.texts.flatMap((run) => {
    const [line] = run.lines;
    const seen = line && intersection(line, run.box.contentClip.reachable);
    if (!seen || widthOf(seen) < 3 || heightOf(seen) < 3 || judged.has(run.box)) return [];
    const fault = judge(run, surfacesBehind(layout, run.box, centerOf(seen)), canvas);
    // A separator that is passed over must not stand for the words beside it.
    if (fault || run.text.length > 3) judged.add(run.box);
    return fault ?? [];
  });
}

function judge(run: TextRun, surfaces: LayoutBox[] | undefined, canvas: Color | undefined): Fault | undefined {
  const { box, fontSize } = run;
  const painted = surfaces && paint(box, surfaces, canvas);
  if (!painted) return undefined;
  const rated = painted.pairs.map((pair) => ({ ...pair, ratio: contrastRatio(pair.text, pair.background) }));
  // On a gradient, text is reported only if it fails at every stop.
  const { text, background, ratio } = rated.reduce((best, each) => (each.ratio > best.ratio ? each : best));
  if (ratio >= NEEDED.normal) return undefined;
  const isLarge = fontSize >= 24 || (fontSize >= 18.66 && Number(box.style.fontWeight) >= 700);
  const needed = isLarge ? NEEDED.large : NEEDED.normal;
  if (ratio >= needed || !isReadable(run) || isExempt(box) || isUncertain(box, painted.used)) return undefined;
  // A shadow of a far colour outlines the letters.
  const outlines = (shadow: Color): boolean => contrastRatio(text, over(shadow, background)) > ratio * 1.5;
  if (colorsIn(box.style.textShadow).some(outlines)) return undefined;
  const detail = `${toHex(text)} on ${toHex(background)}`;
  const { element, order } = box;
  const numbers = { ratio: Math.floor(ratio * 10) / 10, needed };
  const cause = { element, property: 'color' };
  return { kind: 'contrast', element, order, severity: needed / ratio, numbers, detail, group: detail, cause };
}

/** What is painted under the text at a point, nearest first. Nothing, if something is painted over it. */
function surfacesBehind(layout: Layout, box: LayoutBox, point: Point): LayoutBox[] | undefined {
  const plane = box.contentPlane;
  const ancestors = lineage(box).filter(
    (each) =>
      each.paints && (each.contentPlane !== plane || each === plane || isCanvas(each) || contains(each.rect, point)),
  );
  // What lies behind a plane is behind all of its text in turn, as that scrolls by.
  const behindPlane = layout.index
    .at(centerOf(plane?.rect ?? layout.viewport.rect))
    .filter((each) => each.plane !== plane);
  const others = [...layout.index.at(point), ...behindPlane].filter(
    (each) => each.paints && !isInside(box, each) && isVisible(each),
  );
  if (others.length === 0) return ancestors;
  const level = textLevel(box);
  const isAbove = (each: LayoutBox): boolean => compareLevels(backgroundLevel(each), level) > 0;
  const near = others.filter((each) => each.plane !== plane || contains(each.clip.reachable, point));
  if (near.some((each) => each.plane === plane && isAbove(each))) return undefined;
  const levelOf = (each: LayoutBox): number[] => (isCanvas(each) ? [] : backgroundLevel(each));
  return [...ancestors, ...near.filter((each) => !isAbove(each))].sort((a, b) => compareLevels(levelOf(b), levelOf(a)));
}

/** The colours of the text and beside it, once for each stop of a gradient, and the surfaces that show through. */
function paint(
  box: LayoutBox,
  surfaces: LayoutBox[],
  canvas: Color | undefined,
): { pairs: Pair[]; used: LayoutBox[] } | undefined {
  let pairs: Pair[] = [{ text: parseColor(box.style.webkitTextFillColor), background: CLEAR }];
  let { opacity } = box;
  const used: LayoutBox[] = [];
  const lay = (fills: Color[], groupOpacity: number): void => {
    const share = Math.min(opacity / groupOpacity, 1);
    opacity = Math.min(1, Math.max(opacity, groupOpacity));
    pairs = pairs.flatMap(({ text, background }) =>
      fills.map((fill) => ({ text: over(fade(text, share), fill), background: over(fade(background, share), fill) })),
    );
  };
  const isOpaque = (): boolean => opacity === 1 && pairs.every(({ background }) => background[3] > 0.995);
  for (const surface of surfaces) {
    const isAncestor = isInside(box, surface);
    const fills = isAncestor || surface.plane === box.contentPlane ? fillsOf(surface) : undefined;
    if (!fills || pairs.length * fills.length > MAX_COMBINATIONS) return undefined;
    const faded = (fill: Color): Color => fade(fill, Math.min(surface.opacity / opacity, 1));
    if (isAncestor) lay(fills, surface.opacity);
    else lay(fills.map(faded), opacity);
    used.push(surface);
    if (isOpaque()) return { pairs, used };
  }
  if (!canvas) return undefined;
  lay([canvas], 1);
  return { pairs, used };
}

/** The colours that a box fills itself with, or nothing if it draws a picture. */
const fillsOf = perBox(({ tag, backgroundColor, backgroundImage, style }): Color[] | undefined => {
  if (REPLACED.has(tag)) return undefined;
  // A very wide inset shadow is a way to tint a background.
  const tints = /\d{3}px inset$/.test(style.boxShadow) ? colorsIn(style.boxShadow).slice(-1) : [];
  const tinted = (color: Color): Color => over(tints[0] ?? CLEAR, color);
  const base = parseColor(backgroundColor);
  if (backgroundImage === 'none') return [tinted(base)];
  const isOneGradient = backgroundImage.match(/(?:gradient|url|paint|image-set)\(/g)?.join() === 'gradient(';
  if (!isOneGradient || style.backgroundSize !== 'auto') return undefined;
  const stops = colorsIn(backgroundImage);
  return stops.length > 0 ? stops.map((stop) => tinted(over(stop, base))) : undefined;
});

/** The background of the root, or failing that of the body, fills the whole viewport. */
function isCanvas({ tag, parent }: LayoutBox): boolean {
  return !parent || (tag === 'body' && !parent.paints);
}

/** A frame is transparent, and what is behind it is in another document. */
function canvasColor(): Color | undefined {
  if (window !== top) return undefined;
  const { colorScheme } = getComputedStyle(document.documentElement);
  const declared = document.querySelector('meta[name=color-scheme i]')?.getAttribute('content') ?? '';
  const schemes = colorScheme === 'normal' ? declared : colorScheme;
  const prefersDark = matchMedia('(prefers-color-scheme: dark)').matches;
  return CANVAS[schemes.includes('dark') && (prefersDark || !schemes.includes('light')) ? 'dark' : 'light'];
}

/** WCAG asks no contrast of what is disabled. */
const isExempt = anyAncestor(({ element, style }) => {
  const control = element instanceof HTMLLabelElement ? element.control : null;
  const isOff = element.matches(':disabled,[aria-disabled=true],[disabled]') || control?.matches(':disabled');
  const looksOff = style.cursor === 'not-allowed' || /(?:^|[\s_-])disabled(?:\s|$)/.test(element.classList.value);
  return Boolean(isOff || looksOff);
});

function isUncertain(box: LayoutBox, surfaces: LayoutBox[]): boolean {
  if (box.style.webkitTextStrokeWidth !== '0px' || hasUncertainColors(box)) return true;
  const isOdd = (each: LayoutBox): boolean =>
    hasUncertainColors(each) || hasUncertainShape(each) || each.style.backgroundClip === 'text';
  const last = surfaces.at(-1);
  const inFront = lineage(box).filter((each) => !last || isCanvas(last) || each === last || !isInside(last, each));
  return surfaces.some(isOdd) || inFront.some((each) => drawsShape(each, box));
}

/** Whether a border or a pseudo-element of `each` is large enough to be the text's background. */
function drawsShape(each: LayoutBox, box: LayoutBox): boolean {
  return largestShapeOf(each) >= Math.min(areaOf(box.rect) / 2, 2000);
}

const largestShapeOf = perBox(({ element, style }): number => {
  const borders = style.borderWidth.split(' ').map(Number.parseFloat);
  if (Math.max(...borders) >= SHAPE_BORDER || style.borderImageSource !== 'none') return Infinity;
  const areas = ['::before', '::after'].map((name) => {
    const pseudo = getComputedStyle(element, name);
    if (pseudo.content === 'none' || !/absolute|fixed/.test(pseudo.position) || pseudo.opacity === '0') return -1;
    const isFilled = pseudo.backgroundImage !== 'none' || parseColor(pseudo.backgroundColor)[3] > 0;
    const [width, height] = [Number.parseFloat(pseudo.width), Number.parseFloat(pseudo.height)];
    return isFilled && Math.min(width, height) > 6 ? width * height : -1;
  });
  return Math.max(...areas);
});
