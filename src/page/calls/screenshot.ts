import { liftBox } from '../act/geometry.js';
import { endOf, HeldAnimations, lastMomentOf, runningAnimations } from '../animations.js';
import { type ElementLabel, labelOf } from '../element-label.js';
import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';
import { Masks, textHolders } from '../screenshot/masks.js';
import { ScrollAndFocusState } from '../screenshot/position.js';
import { type Redraw, redraw } from '../screenshot/redraw.js';
import { elementsIn, grown } from '../screenshot/regions.js';
import { innerScrollers, isFadingOut, scrollThrough } from '../screenshot/reveal.js';

/** An animation with less than this to go is pictured as it ends. */
const ENDS_SOON_MS = 1500;
const NO_CARET: Keyframe = { caretColor: 'transparent' };
const REVEALED: Keyframe = { opacity: 1, transform: 'none', translate: 'none' };

/** Prepares the document for a screenshot, and works on the picture. */
export class ScreenshotCalls extends EngineMethodGroup {
  readonly #masks = new Masks();
  readonly #held = new HeldAnimations();
  /** The moment at which each long animation was last pictured. */
  readonly #pictured = new WeakMap<Animation, number>();
  readonly #positions: ScrollAndFocusState[] = [];
  #holders: Element[] = [];
  #revealed: Element[] = [];

  /** The texts on show, for Node to say which of them to mask. Secrets are never sent into a page. */
  texts(): string[] {
    const holders = textHolders([document, ...this.state.shadowRoots]);
    this.#holders = holders.map(([element]) => element);
    return holders.map(([, text]) => text);
  }

  /** Masks what must not be seen, and stills what would make two pictures of the same page differ. */
  mask(options: { fields: boolean; texts: number[]; handles: wire.Handle[]; asBefore: boolean }): void {
    const fading = this.#revealed.splice(0).filter(isFadingOut);
    this.#holdAnimations(options.asBefore);
    this.#masks.add(fading, REVEALED);
    this.#masks.add([this.state.tree.focused() ?? []].flat(), NO_CARET);
    if (options.fields) this.#masks.add(this.state.fields().filter((field) => this.state.sensitive.has(field)));
    this.#masks.add(options.texts.flatMap((index) => this.#holders[index] ?? []));
    this.#masks.add(options.handles.flatMap((handle) => this.state.refs.get(handle) ?? []));
    this.#holders = [];
  }

  unmask(): void {
    this.#masks.clear();
    this.#held.release();
  }

  #holdAnimations(asBefore: boolean): void {
    for (const animation of runningAnimations([document, ...this.state.shadowRoots])) {
      const [now, end] = [Number(animation.currentTime), endOf(animation)];
      const earlier = asBefore ? this.#pictured.get(animation) : undefined;
      const moment = end === Infinity ? 0 : (earlier ?? (end - now < ENDS_SOON_MS ? lastMomentOf(animation) : now));
      this.#pictured.set(animation, moment);
      this.#held.hold(animation, moment);
    }
  }

  box(handle: wire.Handle, scroll: boolean): wire.Box {
    const element = this.state.element(handle);
    if (scroll) element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    return boxOf(element);
  }

  /** The box of each of these refs that is in this document and that nothing else is drawn over. */
  shownBoxes(refs: number[]): (wire.Box & { ref: number })[] {
    const { tree } = this.state;
    return refs.flatMap((ref) => {
      const element = this.state.refs.get(ref);
      if (!element?.checkVisibility({ visibilityProperty: true })) return [];
      const box = boxOf(element);
      const [line = box] = element.getClientRects();
      const hit = tree.elementAt({ x: line.x + line.width / 2, y: line.y + line.height / 2 });
      // A widget may draw its own field's stand-in beside it in the tree.
      const isSeen =
        !hit || tree.contains(tree.parentOf(element) ?? element, hit) || hit.closest('label')?.control === element;
      return isSeen && box.width > 1 && box.height > 1 ? { ...box, ref } : [];
    });
  }

  liftBox(frame: wire.Handle, box: wire.Box): wire.Box {
    return liftBox(this.state.element(frame), box);
  }

  measure(): { viewport: wire.Box; page: wire.Box; ready: boolean; isDark: boolean } {
    const { scrollWidth = 0, scrollHeight = 0 } = document.scrollingElement ?? {};
    return {
      viewport: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
      page: { x: 0, y: 0, width: Math.max(scrollWidth, innerWidth), height: Math.max(scrollHeight, innerHeight) },
      ready: document.readyState === 'complete' && document.fonts.status === 'loaded',
      isDark: matchMedia('(prefers-color-scheme: dark)').matches,
    };
  }

  savePosition(): void {
    this.#positions.push(new ScrollAndFocusState(this.state.tree));
  }

  restorePosition(): void {
    this.#positions.pop()?.restore();
  }

  /** Readies the page for a picture of all of it. Returns the sections that stay blank. */
  async reveal(maxHeight: number): Promise<wire.Handle[]> {
    const { revealed, blank } = await scrollThrough(maxHeight);
    this.#revealed = revealed;
    return blank.map((element) => this.state.refs.hold(element));
  }

  /** Whether an image that scrolling has asked for is still on its way. */
  awaitsImages(maxHeight: number): boolean {
    const isAwaited = (image: HTMLImageElement): boolean =>
      !image.complete && image.currentSrc !== '' && image.checkVisibility() && image.y < maxHeight;
    return [...document.images].some(isAwaited);
  }

  innerScrollers(): { handle: wire.Handle; hidden: number; share: number }[] {
    const scrollers = innerScrollers([document, ...this.state.shadowRoots]);
    return scrollers.map(({ element, ...rest }) => ({ handle: this.state.refs.hold(element), ...rest }));
  }

  /** For each region of the viewport, its elements, and the box of the first with what it draws around itself. */
  elementsIn(regions: wire.Box[]): { handles: wire.Handle[]; box: wire.Box; isMedia: boolean }[] {
    return regions.map((region) => {
      const elements = elementsIn(region, this.state.tree);
      const [holder = document.documentElement] = elements;
      const handles = elements.map((element) => this.state.refs.hold(element));
      return { handles, box: grown(boxOf(holder)), isMedia: holder.matches('canvas,video,img,svg') };
    });
  }

  /** Names elements that may be no controls, each with a ref. */
  labels(
    numbering: wire.Numbering,
    handles: wire.Handle[],
  ): { value: (ElementLabel & { ref: number })[]; nextRef: number } {
    const { refs, tree } = this.state;
    const elements = handles.flatMap((handle) => refs.get(handle) ?? []);
    return refs.numbered(numbering, () => elements.map((each) => ({ ...labelOf(each, tree), ref: refs.assign(each) })));
  }

  redraw(base64: string, options: Redraw): Promise<string> {
    return redraw(base64, options);
  }
}

function boxOf(element: Element): wire.Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}
