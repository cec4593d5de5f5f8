import { type LayoutBox, perBox, type TextRun } from './boxes.js';

/** Moved or enlarged, but not turned, skewed or mirrored. */
const UPRIGHT = /^(?:none|matrix\([\d.]+, 0, 0, [\d.]+, .*)$/;
/** Letters and digits. An icon font's glyphs, separators and emoji are none. */
const WORDS = /[\p{L}\p{N}]/u;

/** Extends a test of one box to the box and its ancestors. */
export function anyAncestor(test: (box: LayoutBox) => boolean): (box: LayoutBox) => boolean {
  const holds: (box: LayoutBox) => boolean = perBox((box) => test(box) || (box.parent ? holds(box.parent) : false));
  return holds;
}

/** Whether the box may not be where its rectangle says, or not all there. No check reports on such a box. */
export const hasUncertainShape = anyAncestor(({ style, transform, position, isMoving }) => {
  const isCut =
    style.clipPath !== 'none' || style.maskImage !== 'none' || (position !== 'static' && style.clip !== 'auto');
  return (
    isMoving || isCut || !UPRIGHT.test(transform) || style.rotate !== 'none' || style.writingMode !== 'horizontal-tb'
  );
});

/** Whether the box may be drawn in other colours than its styles give. A shadow changes none of them. */
export const hasUncertainColors = anyAncestor(
  ({ style }) => !/^(?:none|drop-shadow)/.test(style.filter) || style.mixBlendMode !== 'normal',
);

/** What its author hides from screen readers is decoration, a copy, or behind a modal. */
export const isDecorative = anyAncestor(
  ({ element }) => element.getAttribute('aria-hidden') === 'true' || element.hasAttribute('inert'),
);

/** Whether a person is meant to read the text, and we know where it is. */
export function isReadable({ box, text, fontSize }: TextRun): boolean {
  if (fontSize < 5 || !WORDS.test(text) || isDecorative(box) || hasUncertainShape(box)) return false;
  const { webkitTextFillColor, backgroundClip, fontFamily } = box.style;
  const isInvisible = /^rgba\(.*, 0\)$/.test(webkitTextFillColor) && backgroundClip !== 'text';
  // An icon font draws a word such as "search" as one glyph.
  return !isInvisible && !/^[^,]*(?:icon|symbols)/i.test(fontFamily);
}
