import { endOf, targetOf } from '../animations.js';
import { TUNING } from './decide.js';
import type { WorkDetails } from './facts.js';
import { hasContent } from './mutations.js';

/** Animations of these alone change nothing that a snapshot holds. */
const PAINT_ONLY = /color$|shadow$|^(?:background|border|outline|fill|stroke|filter|text-?decoration)/i;
const KEYFRAME_FIELDS = new Set(['offset', 'computedOffset', 'easing', 'composite']);

/** An animation as work, unless it is an ornament. One that moves content changes the page by itself. */
export function describeAnimation(animation: Animation): WorkDetails | undefined {
  const { effect } = animation;
  const delay = endOf(animation);
  if (!(effect instanceof KeyframeEffect) || !Number.isFinite(delay)) return undefined;
  const properties = new Set(
    effect
      .getKeyframes()
      .flatMap(Object.keys)
      .filter((key) => !KEYFRAME_FIELDS.has(key)),
  );
  const isPaintOnly = [...properties].every((property) => PAINT_ONLY.test(property));
  const target = targetOf(animation);
  const movesContent = !isPaintOnly && target !== null && hasContent(target);
  // A script may wait for the end of any animation, but hardly for that of a hover's highlight.
  if ((isPaintOnly || !target) && delay < TUNING.pauseMs && animation instanceof CSSTransition) return undefined;
  const subject = `${effect.target?.localName}#${effect.target?.id}.${effect.target?.classList[0]} ${[...properties]}`;
  return { delay, subject, label: 'an animation', effect: movesContent ? 'alters' : undefined };
}
