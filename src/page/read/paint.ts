import { CLEAR, type Color, colorsIn, fade, over, parseColor } from '../checks/colors.js';
import { childrenOf } from './child-elements.js';

/** Text whose channels are all this near to its background's cannot be made out. Black on white at 6% opacity is. */
const MIN_DIFFERENCE = 16;
/** The height of a line of letters that nobody can read. */
const MIN_LINE_PX = 4.5;
/** A blur that leaves nothing of a letter. A page that is blurred behind a dialog has less. */
const MIN_BLUR_PX = 16;
const WHITE: Color = [255, 255, 255, 1];
const DARK_CANVAS: Color = [18, 18, 18, 1];
const PICTURES = 'img,svg,video,canvas,iframe,embed,object';
const MAX_SEARCHED = 2000;

/** What an element and its ancestors do to the text in it. */
export interface Paint {
  opacity: number;
  /** The colour behind it. There is none on a picture or a gradient. */
  backdrop: Color | undefined;
}

/** What lies behind the root element. A frame shows its parent through it, so one with light text expects a dark parent. */
export function canvasPaint(): Paint {
  const { color } = getComputedStyle(document.body ?? document.documentElement);
  const { colorScheme } = getComputedStyle(document.documentElement);
  const prefersDark = !colorScheme.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches;
  const canvas = colorScheme.includes('dark') && prefersDark ? DARK_CANVAS : WHITE;
  return { opacity: 1, backdrop: window !== top && isAlike(parseColor(color), canvas) ? undefined : canvas };
}

export function paintOf(style: CSSStyleDeclaration, outer: Paint): Paint {
  const { backgroundColor, backgroundImage, filter, maskImage } = style;
  // No opacity at all is a matter of visibility, since such content may be about to fade in.
  const opacity = outer.opacity * (Number(style.opacity) || 1) * opacityOfEffects(filter, maskImage);
  const color = parseColor(backgroundColor);
  const layers = backgroundImage === 'none' ? [color] : [color, flatColorOf(backgroundImage)];
  let { backdrop } = outer;
  for (const layer of layers) {
    const below = layer?.[3] === 1 && opacity === 1 ? layer : backdrop;
    backdrop = layer && below && over(fade(layer, opacity), below);
  }
  return { opacity, backdrop };
}

/** Whether the style alone suggests that text cannot be seen. `scale` is that of the box. */
export function mayHideText(element: Element, style: CSSStyleDeclaration, paint: Paint, scale: number): boolean {
  const isTiny = Number.parseFloat(style.fontSize) * scale < MIN_LINE_PX;
  return isTiny || Math.abs(Number.parseFloat(style.textIndent)) >= 100 || isFaint(element, style, paint);
}

/** Whether a person cannot see the element's own text. It measures, and is for what `mayHideText` has picked out. */
export function hidesText(element: Element, paint: Paint): boolean {
  const style = getComputedStyle(element);
  const range = document.createRange();
  range.selectNodeContents(element);
  const [line] = range.getClientRects();
  if (!line || isChanging(element)) return false;
  if (line.height < MIN_LINE_PX || isIndentedAway(element, style, line)) return true;
  if (!isFaint(element, style, paint) || hasOutline(style, paint) || showsBackground(element)) return false;
  const ink = inkOf(element, style, paint);
  return ink[3] * 255 < MIN_DIFFERENCE || !(style.mixBlendMode !== 'normal' || liesOnAnotherBox(element, line, ink));
}

/** Whether a control whose words cannot be seen shows a picture or a shape in their place. */
export function showsPicture(control: Element, paint: Paint): boolean {
  return [control, ...control.querySelectorAll('*')].some(
    (part) => draws(part, paint.backdrop ?? CLEAR) || getComputedStyle(part).borderTopWidth !== '0px',
  );
}

function opacityOfEffects(filter: string, mask: string): number {
  if (filter === 'none' && mask === 'none') return 1;
  if (Number(/blur\(([\d.]+)px/.exec(filter)?.[1]) >= MIN_BLUR_PX) return 0;
  return Number(/opacity\(([\d.e-]+)\)/.exec(filter)?.[1] ?? 1) * (flatColorOf(mask)?.[3] ?? 1);
}

/** The colour of a gradient that has only one. */
function flatColorOf(image: string): Color | undefined {
  const [first, ...rest] = image.includes('url(') ? [] : colorsIn(image);
  return first && rest.every((color) => color.join() === first.join()) ? first : undefined;
}

function inkOf(element: Element, style: CSSStyleDeclaration, { opacity }: Paint): Color {
  if (!(element instanceof SVGElement)) return fade(parseColor(style.webkitTextFillColor), opacity);
  const color = style.fill === 'none' ? style.stroke : style.fill;
  return color === 'none' ? CLEAR : fade(parseColor(color), opacity * Number(style.fillOpacity));
}

function isFaint(element: Element, style: CSSStyleDeclaration, paint: Paint): boolean {
  return blendsIn(inkOf(element, style, paint), paint.backdrop);
}

function blendsIn(color: Color, backdrop: Color | undefined): boolean {
  return backdrop ? isAlike(over(color, backdrop), backdrop) : color[3] * 255 < MIN_DIFFERENCE;
}

function isAlike(one: Color, other: Color): boolean {
  return [0, 1, 2].every((channel) => Math.abs((one[channel] ?? 0) - (other[channel] ?? 0)) < MIN_DIFFERENCE);
}

function hasOutline(style: CSSStyleDeclaration, { opacity, backdrop }: Paint): boolean {
  const stroke = style.webkitTextStrokeWidth === '0px' ? '' : style.webkitTextStrokeColor;
  return colorsIn(`${style.textShadow} ${stroke}`).some((color) => !blendsIn(fade(color, opacity), backdrop));
}

/** Transparent letters are how a gradient is put on a title. */
function showsBackground(element: Element): boolean {
  return ancestry(element).some((box) => {
    const { backgroundClip, backgroundImage } = getComputedStyle(box);
    return backgroundClip.includes('text') && backgroundImage !== 'none';
  });
}

/** Text that is fading or growing is on its way in or out. */
function isChanging(element: Element): boolean {
  const isUnderWay = ({ playState, effect }: Animation): boolean =>
    playState === 'running' && Number(effect?.getComputedTiming().endTime) < 5000;
  return ancestry(element).some((box) => box.getAnimations().some(isUnderWay));
}

function isIndentedAway(element: Element, style: CSSStyleDeclaration, line: DOMRect): boolean {
  if (
    style.textIndent === '0px' ||
    (line.left > element.getBoundingClientRect().left && style.overflowX === 'visible')
  ) {
    return false;
  }
  return line.right + scrollX <= 0 || line.left >= element.getBoundingClientRect().right;
}

/** Whether a box that is no ancestor, such as a banner's photograph, is drawn where the text is. */
function liesOnAnotherBox(element: Element, line: DOMRect, ink: Color): boolean {
  const [x, y] = [line.left + line.width / 2, line.top + line.height / 2];
  const boxes: Element[] = [];
  for (const box of ancestry(element)) {
    if (drawsGeneratedBox(box) || getComputedStyle(box).boxShadow.includes('inset')) return true;
    if (parseColor(getComputedStyle(box).backgroundColor)[3] === 1) break;
    for (const other of childrenOf(box.parentNode as ParentNode)) if (other !== box) boxes.push(other);
  }
  for (const [index, box] of boxes.entries()) {
    if (index > MAX_SEARCHED) break;
    const { left, top, right, bottom, width, height } = box.getBoundingClientRect();
    const isThere = left <= x && x <= right && top <= y && y <= bottom;
    if (isThere && draws(box, ink)) return true;
    // A box of no size may hold one that is placed anywhere.
    if (isThere || width * height === 0) boxes.push(...childrenOf(box), ...(box.shadowRoot?.children ?? []));
  }
  return false;
}

/** Whether the element puts anything but `color` on the screen, text aside. */
function draws(element: Element, color: Color): boolean {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  if (element.matches(PICTURES) || element instanceof SVGGeometryElement || drawsGeneratedBox(element)) return true;
  const { backgroundImage, backgroundColor } = getComputedStyle(element);
  return backgroundImage !== 'none' || !blendsIn(parseColor(backgroundColor), color);
}

function drawsGeneratedBox(element: Element): boolean {
  return ['::before', '::after'].some((pseudo) => {
    const { content, backgroundImage, backgroundColor } = getComputedStyle(element, pseudo);
    if (content === 'none') return false;
    return /\p{Private_Use}|url\(/u.test(content) || backgroundImage !== 'none' || parseColor(backgroundColor)[3] > 0;
  });
}

/** The element and the boxes around it, through slots and shadow roots. */
function ancestry(element: Element): Element[] {
  const boxes = [element];
  for (const box of boxes) {
    const parent = box.assignedSlot ?? (box.parentNode instanceof ShadowRoot ? box.parentNode.host : box.parentNode);
    if (parent instanceof Element) boxes.push(parent);
  }
  return boxes;
}
