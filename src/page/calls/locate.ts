import { oneLine } from '../../common/text.js';
import { drawnTexts, EarlierText } from '../earlier-text.js';
import { findTexts } from '../find-text.js';
import { labelsOf } from '../labels.js';
import { cssPath, plainLocator } from '../locate.js';
import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';
import { stablePath } from '../stable-path.js';

const MAX_SESSION_CHARS = 10_000;
const MAX_STORED_ENTRIES = 100;
/** How many levels above a drag's handle its item may begin. */
const MAX_HANDLE_DEPTH = 4;

/** Says how Playwright would find an element or a text. */
export class LocateCalls extends EngineMethodGroup {
  #earlier: EarlierText | undefined;

  locate(handle: wire.Handle): wire.Located {
    return this.#locate(this.state.element(handle));
  }

  /** Playwright acts only on what shows, so it needs the label of a hidden checkbox, and to hover over a hidden button's row. */
  locateForAction(handle: wire.Handle): {
    located: wire.Located;
    select?: wire.Handle;
    revealedBy?: wire.Handle;
  } {
    const { refs, tree } = this.state;
    const given = this.state.element(handle);
    const select = given instanceof HTMLOptionElement ? given.closest('select') : null;
    const isToggle = given instanceof HTMLInputElement && /^(?:checkbox|radio)$/.test(given.type);
    const isFaded = isToggle && !given.checkVisibility({ opacityProperty: true });
    const element = (isToggle && (isFaded || !isShown(given)) && labelsOf(given).find(isShown)) || given;
    const shown = select ? element : [...tree.lineage(element)].find(isShown);
    return {
      located: this.#locate(element),
      select: select ? refs.hold(select) : undefined,
      revealedBy: shown && shown !== element ? refs.hold(shown) : undefined,
    };
  }

  /** Call it before an action whose effects are to be asserted. */
  rememberText(): void {
    this.#earlier = new EarlierText(this.#openRoots());
  }

  findTexts(texts: string[]): wire.TextMatches[] {
    const matches = findTexts(texts, this.#openRoots());
    return matches.map((match, at) => ({ ...match, earlier: this.#earlier?.count(texts[at] ?? '') ?? 0 }));
  }

  /** Whether this is the whole text of something that is drawn, and the action has brought it. */
  hasGained(text: string): boolean {
    const count = new EarlierText(this.#openRoots()).count(text);
    return count > (this.#earlier?.count(text) ?? count) && drawnTexts(document.body).includes(text);
  }

  /** What local storage holds, but for values too long to be a session. */
  storedEntries(): [name: string, value: string][] {
    const entries = Object.entries<string>(localStorage).filter(([, value]) => value.length <= MAX_SESSION_CHARS);
    return entries.slice(0, MAX_STORED_ENTRIES);
  }

  /** How else a test could find a text that no one element holds. */
  findLooseText(text: string): 'body' | 'label' | 'value' | undefined {
    const holds = (written: string | null): boolean =>
      oneLine(written ?? '')
        .toLowerCase()
        .includes(oneLine(text).toLowerCase());
    if (holds(document.body.innerText)) return 'body';
    const shown = (selector: string): HTMLInputElement[] =>
      this.#openRoots()
        .flatMap((root) => [...root.querySelectorAll<HTMLInputElement>(selector)])
        .filter(isShown);
    if (shown('[aria-label]').some(({ ariaLabel }) => holds(ariaLabel))) return 'label';
    return shown('input,textarea').some((field) => !this.state.sensitive.has(field) && holds(field.value))
      ? 'value'
      : undefined;
  }

  newPlaceOf(names: string[]): string[] | undefined {
    return this.#earlier?.newPlaceOf(names);
  }

  /** The texts by which what is dragged could be known afterwards. A handle has none, or the same as every other. */
  namesOfDragged(handle: wire.Handle): string[] {
    const boxes = [...this.state.tree.lineage(this.state.element(handle))].slice(0, MAX_HANDLE_DEPTH);
    const names = boxes.filter((box) => !box.matches('html,body')).flatMap((box) => drawnTexts(box).slice(0, 2));
    return [...new Set(names)].filter((name) => /[\p{L}\p{N}]/u.test(name)).slice(0, 2);
  }

  /** A selector with no name in it that a build has made up. */
  stablePath(handle: wire.Handle): string | undefined {
    return stablePath(this.state.element(handle));
  }

  /** Playwright does not look into closed roots. */
  #openRoots(): (Document | ShadowRoot)[] {
    return [document, ...this.state.shadowRoots.filter(({ mode }) => mode === 'open')];
  }

  #locate(element: Element): wire.Located {
    return {
      handle: this.state.refs.hold(element),
      steps: plainLocator(element, this.state.shadowRoots),
      path: cssPath(element),
    };
  }
}

function isShown(element: Element): boolean {
  const { width, height, right } = element.getBoundingClientRect();
  return width > 1 && height > 1 && right + scrollX > 0 && element.checkVisibility({ visibilityProperty: true });
}
