import { findTexts } from '../find-text.js';
import { labelsOf } from '../labels.js';
import { cssPath, plainLocator } from '../locate.js';
import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';

/** Says how Playwright would find an element or a text. */
export class LocateCalls extends EngineMethodGroup {
  locate(handle: wire.Handle): wire.Located {
    return this.#locate(this.state.element(handle));
  }

  /** Playwright acts only on what shows, so it needs the label of a hidden checkbox, and to hover over a hidden button's row. */
  locateForAction(handle: wire.Handle): {
    located: wire.Located;
    select?: { handle: wire.Handle; option: string };
    revealedBy?: wire.Handle;
    submitsOnEnter: boolean;
    isMultiple: boolean;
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
      select: select ? { handle: refs.hold(select), option: (given as HTMLOptionElement).label } : undefined,
      revealedBy: shown && shown !== element ? refs.hold(shown) : undefined,
      isMultiple: given instanceof HTMLSelectElement && given.multiple,
      submitsOnEnter: !given.closest('form') || (given instanceof HTMLInputElement && !isToggle),
    };
  }

  findTexts(texts: string[]): wire.TextMatches[] {
    return findTexts(texts, [document, ...this.state.shadowRoots]);
  }

  #locate(element: Element): wire.Located {
    return { steps: plainLocator(element, this.state.shadowRoots), path: cssPath(element) };
  }
}

function isShown(element: Element): boolean {
  const { width, height, right } = element.getBoundingClientRect();
  return width > 1 && height > 1 && right + scrollX > 0 && element.checkVisibility({ visibilityProperty: true });
}
