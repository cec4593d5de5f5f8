import { textFinder } from '../../snapshot/query.js';
import { type Anchor, findSuccessions, type PageMemory, withRefsReplaced } from '../../snapshot/succession.js';
import type { ElementIdentity, Shown } from '../identity.js';
import type { Refs } from '../refs.js';

/** A press on one of these is a choice, as a change to a field is. */
const CHOICE = '[aria-pressed],[role=radio],[role=checkbox],[role=switch],[role=option]';
const SAYS_ITS_OWN_WORDS = `label,legend,button,select,textarea,${CHOICE}`;

/** A control as a reading showed it, with the toolbar, menu bar or tab list that it is in. */
export interface ShownControl extends Shown {
  ref: number;
  bar: Element | undefined;
}

type PageState = { refs: Refs; identity: ElementIdentity };

/** Gives a control that was only drawn again, in this document or since the one before, the ref that it had. */
export class Successors {
  /** The refs that have come from the document before. */
  readonly inherited: number[] = [];
  readonly #state: PageState;
  readonly #bars = new WeakMap<Element, number>();
  #barCount = 0;
  /** The last whole reading that had controls. One of the document before has no elements. */
  #last: { memory: PageMemory; shown?: ShownControl[] } | undefined;
  /** The field or option that has been changed since then. */
  #chosen: Element | undefined;

  constructor(state: PageState) {
    this.#state = state;
    const onEvent = (event: Event): void => {
      const [target] = event.composedPath();
      // Any other press, such as on Next, may bring the same form for another record.
      if (!(target instanceof Element) || event.type === 'submit') this.#chosen = undefined;
      else this.#chosen = event.type === 'click' ? (target.closest(CHOICE) ?? undefined) : target;
    };
    for (const type of ['input', 'change', 'click', 'submit']) addEventListener(type, onEvent, true);
  }

  /** `previous` is the last reading of the document before, if that was of this site. */
  follow(previous: PageMemory): void {
    this.#last ??= { memory: previous };
  }

  /** Takes a whole reading whose new refs begin at `firstFresh`. Returns it with the old refs, and the elements that got them. */
  keepRefs(
    text: string,
    shown: ShownControl[],
    firstFresh: number,
    serial: number,
  ): { memory: PageMemory; renamed: Element[] } {
    const { refs, identity } = this.#state;
    const [last, chosen] = [this.#last, this.#chosen];
    const memory = { url: location.href, text, traits: this.#traitsOf(shown) };
    const fresh = byRef(last ? shown.filter(({ ref }) => ref >= firstFresh) : []);
    const gone =
      fresh.size > 0 && last?.shown ? byRef(last.shown.filter(({ element }) => !element.isConnected)) : undefined;
    const renamed: Element[] = [];
    if (last && fresh.size > 0 && gone?.size !== 0) {
      const successions = findSuccessions(last.memory, memory, {
        change: gone ? 'redraw' : isReload() ? 'reload' : 'load',
        isGone: (ref) => gone?.has(ref) ?? true,
        isFresh: (ref) => fresh.has(ref),
        isInAnsweringForm: this.#answeringForm(chosen, fresh, last.memory.text),
      });
      for (const { old, fresh: ref, needsReading } of successions) {
        const control = fresh.get(ref) as ShownControl;
        const predecessor = gone?.get(old)?.element;
        refs.inherit(control.element, old);
        if (predecessor) identity.inherit(predecessor, control.element);
        else this.inherited.push(old);
        if (needsReading) identity.requireReading(control.element, serial);
        control.ref = old;
        renamed.push(control.element);
      }
      if (successions.length > 0)
        Object.assign(memory, { text: withRefsReplaced(text, successions), traits: this.#traitsOf(shown) });
    }
    if (shown.length > 0) this.#last = { memory, shown };
    // A form may be redrawn only once the server has answered.
    if (fresh.size > 0) this.#chosen = undefined;
    return { memory, renamed };
  }

  #traitsOf(shown: ShownControl[]): string {
    return shown
      .map(({ element, ref, bar }) => {
        const { anchor, signature } = this.#state.identity.traitsOf(element);
        return `${ref} ${anchor === 'none' && bar ? this.#anchorOf(bar) : anchor} ${signature}`;
      })
      .join('\n');
  }

  #anchorOf(bar: Element): Anchor {
    const number = this.#bars.get(bar) ?? ++this.#barCount;
    this.#bars.set(bar, number);
    return `bar${number}`;
  }

  /** The form is what lies around the choice. A card in it that has new text, such as a search's only result, is something else. */
  #answeringForm(
    chosen: Element | undefined,
    fresh: Map<number, ShownControl>,
    oldText: string,
  ): (ref: number) => boolean {
    if (!chosen) return () => false;
    const { identity } = this.#state;
    const { signature } = identity.traitsOf(chosen);
    const field = chosen.isConnected
      ? chosen
      : [...fresh.values()].find(({ element }) => identity.traitsOf(element).signature === signature)?.element;
    const wasShown = textFinder(oldText);
    return (ref) => {
      for (let box = fresh.get(ref)?.element.parentElement; box; box = box.parentElement) {
        const texts = box.contains(field ?? null) ? undefined : proseIn(box);
        if (texts?.length !== 0) return texts?.every(wasShown) ?? true;
      }
      return false;
    };
  }
}

function byRef(controls: ShownControl[]): Map<number, ShownControl> {
  return new Map(controls.map((control) => [control.ref, control]));
}

function isReload(): boolean {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return navigation?.type === 'reload';
}

/** The texts in a box that are no part of a control or its label. */
function proseIn(box: Element): string[] {
  const texts: string[] = [];
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data, parentElement } = walker.currentNode as Text;
    const owner = parentElement?.closest(SAYS_ITS_OWN_WORDS);
    if (data.trim() && parentElement?.checkVisibility() && !(owner && box.contains(owner))) texts.push(data.trim());
  }
  return texts;
}
