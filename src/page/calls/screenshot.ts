import { liftBox } from '../act/geometry.js';
import { Masks, type Redraw, redraw, textHolders } from '../act/picture.js';
import { Calls } from '../page-state.js';
import type * as wire from '../protocol.js';

/** Prepares the document for a screenshot, and scales the picture. */
export class ScreenshotCalls extends Calls {
  readonly #masks = new Masks();
  #holders: Element[] = [];

  /** The texts on show, for Node to say which of them to mask. Secrets are never sent into a page. */
  texts(): string[] {
    const holders = textHolders([document, ...this.state.shadowRoots]);
    this.#holders = holders.map(([element]) => element);
    return holders.map(([, text]) => text);
  }

  mask(options: { fields: boolean; texts: number[]; handles: wire.Handle[] }): void {
    if (options.fields) this.#masks.add(this.state.fields().filter((field) => this.state.sensitive.has(field)));
    this.#masks.add(options.texts.flatMap((index) => this.#holders[index] ?? []));
    this.#masks.add(options.handles.flatMap((handle) => this.state.refs.get(handle) ?? []));
    this.#holders = [];
  }

  unmask(): void {
    this.#masks.clear();
  }

  box(handle: wire.Handle, scroll: boolean): wire.Box {
    const element = this.state.element(handle);
    if (scroll) element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x, y, width, height };
  }

  liftBox(frame: wire.Handle, box: wire.Box): wire.Box {
    return liftBox(this.state.element(frame), box);
  }

  measure(): { viewport: wire.Box; page: wire.Box; ready: boolean } {
    const { scrollWidth = 0, scrollHeight = 0 } = document.scrollingElement ?? {};
    return {
      viewport: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
      page: { x: 0, y: 0, width: Math.max(scrollWidth, innerWidth), height: Math.max(scrollHeight, innerHeight) },
      ready: document.readyState === 'complete' && document.fonts.status === 'loaded',
    };
  }

  redraw(base64: string, options: Redraw): Promise<string> {
    return redraw(base64, options);
  }
}
