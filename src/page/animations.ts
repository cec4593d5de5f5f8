/** An animation that is held exactly at its end has finished, which its page would hear of. */
const JUST_BEFORE_END_MS = 0.01;

export function runningAnimations(roots: readonly (Document | ShadowRoot)[]): Animation[] {
  return roots.flatMap((root) => root.getAnimations()).filter(({ playState }) => playState === 'running');
}

/** When it ends, in milliseconds from its start. One that loops, or that follows scrolling, never does. */
export function endOf(animation: Animation): number {
  const end = animation.effect?.getComputedTiming().endTime;
  return typeof end === 'number' ? end : Number.POSITIVE_INFINITY;
}

export function lastMomentOf(animation: Animation): number {
  return animation.playbackRate < 0 ? JUST_BEFORE_END_MS : endOf(animation) - JUST_BEFORE_END_MS;
}

export function targetOf({ effect }: Animation): Element | null {
  return effect instanceof KeyframeEffect && !effect.pseudoElement ? effect.target : null;
}

/** Stops animations at chosen moments, and lets them go on. `pause()` would override the page's own play state for good. */
export class HeldAnimations {
  readonly #before = new Map<Animation, Pick<Animation, 'currentTime' | 'playbackRate'>>();

  has(animation: Animation): boolean {
    return this.#before.has(animation);
  }

  hold(animation: Animation, moment: number): void {
    const { currentTime, playbackRate } = animation;
    if (typeof currentTime !== 'number' || this.has(animation)) return;
    this.#before.set(animation, { currentTime, playbackRate });
    animation.playbackRate = 0;
    animation.currentTime = moment;
  }

  release(): void {
    // Setting the time of one that the page has cancelled meanwhile would bring it back.
    for (const [animation, { currentTime, playbackRate }] of this.#before) {
      if (animation.playState !== 'idle') animation.currentTime = currentTime;
      animation.playbackRate = playbackRate;
    }
    this.#before.clear();
  }
}
