import type { ComposedTree } from '../composed-tree.js';
import { coverAt } from '../read/cover.js';
import { isControl } from '../read/roles.js';
import { shownParts } from '../read/shown-parts.js';
import { BUSY_MARK, BUSY_TEXT } from '../transient-messages.js';
import { TUNING } from './decide.js';
import type { Stage, Startup } from './facts.js';

/** A splash screen says less than this. */
const MAX_SPLASH_TEXT = 200;
const CONTENT = 'canvas,video,audio,iframe,embed,object';
const SPLASH_MARK = `${BUSY_MARK},${['splash', 'loader', 'loading'].map((word) => `[id*=${word} i],[class*=${word} i]`)}`;

/** Follows a page as it starts: what it shows so far, and when it last got any further. */
export class StartupProgress {
  /** Unknown until the document has been parsed. */
  #stage: Stage | undefined;
  #checkedAt = Number.NEGATIVE_INFINITY;
  #progressAt = 0;
  #timeToContentMs = 0;

  state(askedAt: number): Startup {
    return {
      stage: this.#stage ?? 'blank',
      timeToContentMs: this.#timeToContentMs,
      progressAt: Math.max(this.#progressAt, askedAt),
    };
  }

  /** The scripts of other sites go on arriving long after a page is of use: adverts, analytics. */
  noteScript(url: string): void {
    if (this.#stage !== 'shown' || url.startsWith(`${location.origin}/`)) this.#progressAt = performance.now();
  }

  sample(tree: ComposedTree, lastFrameAt: number, changedAt: number): void {
    const now = performance.now();
    // A frame that takes this long was held up by a script, which is the app starting.
    if (now - lastFrameAt > TUNING.replyMs) this.#progressAt = now;
    if (this.#stage === 'shown' || document.readyState === 'loading') return;
    // Looking at the page costs a layout, so it is done only after a change, or now and then.
    if (changedAt < this.#checkedAt && now - this.#checkedAt < TUNING.blameMs) return;
    const stage = stageOf(tree);
    if (this.#stage || stage !== 'shown') this.#timeToContentMs = now;
    if (stage !== this.#stage) this.#progressAt = now;
    this.#stage = stage;
    this.#checkedAt = now;
  }
}

function stageOf(tree: ComposedTree): Stage {
  if (!document.body) return 'blank';
  const cover = coverAt(tree);
  let text = '';
  let saysBusy = false;
  let hasPicture = false;
  for (const { element, text: own } of shownParts(cover ?? document.body, tree)) {
    text += own;
    if (text.length > MAX_SPLASH_TEXT || isControl(element) || element.matches(CONTENT)) return 'shown';
    saysBusy ||= BUSY_TEXT.test(own) || element.matches(SPLASH_MARK) || spins(element);
    hasPicture ||= element.matches('img,svg');
  }
  if (saysBusy || (!text && hasPicture)) return 'splash';
  return text ? 'shown' : 'blank';
}

function spins(element: Element): boolean {
  return element.getAnimations().some(({ effect }) => effect?.getTiming().iterations === Number.POSITIVE_INFINITY);
}
