import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';

/** Passes elements between Playwright and this world. */
export class FindCalls extends EngineMethodGroup {
  #picked: Element[] = [];

  element(handle: wire.Handle): Element {
    return this.state.element(handle);
  }

  /** Listens for the event by which the page's world points out what a selector matched. */
  expectPicks(): string {
    this.#picked = [];
    addEventListener(this.state.hooks.channel.name('pick'), this.#onPick, true);
    return this.state.hooks.channel.name('pick');
  }

  takePicks(): { handle: wire.Handle; visible: boolean }[] {
    this.state.hooks.sync();
    return this.#picked.splice(0).map((element) => ({
      handle: this.state.refs.hold(element),
      visible: element.checkVisibility({ visibilityProperty: true }),
    }));
  }

  readonly #onPick = (event: Event): void => void this.#picked.push(event.composedPath()[0] as Element);

  setAttribute(handle: wire.Handle, name: string, value: string): void {
    this.state.element(handle).setAttribute(name, value);
  }
}
