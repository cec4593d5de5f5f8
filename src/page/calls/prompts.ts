import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';

const MAX_DECLINED = 20;

/** What takes the place of the browser's own interface: its dialogs, its PDF viewer, and a drop from the desktop. */
export class PromptCalls extends EngineMethodGroup {
  #declined: string[] | undefined;
  #onDeclined: (() => void) | undefined;
  #dragOver: Event | undefined;

  contentType(): string {
    return document.contentType;
  }

  /** Resolves when a dialog of the browser's was declined, with what was asked for. */
  async nextDeclined(): Promise<string[]> {
    const declined = this.#declined ?? this.#followDeclined();
    if (declined.length === 0) {
      await new Promise<void>((resolve) => {
        this.#onDeclined = resolve;
      });
    }
    return declined.splice(0);
  }

  /** The visible elements that listen for a drop, or of those only the one under the pointer. */
  dropZones(): wire.Handle[] {
    const { hooks, tree, refs } = this.state;
    hooks.survey();
    const listens = (element: Element): boolean =>
      element.hasAttribute('ondrop') || (hooks.knows(element, 'drop') && !hooks.knows(element, 'root'));
    const zones = tree
      .roots()
      .flatMap((root) => [...root.querySelectorAll(':not(html, body)')])
      .filter((element) => listens(element) && element.checkVisibility({ visibilityProperty: true }));
    const innermost = zones.filter((zone) => !zones.some((other) => other !== zone && zone.contains(other)));
    const hovered = innermost.filter((zone) => zone.matches(':hover'));
    return (hovered.length > 0 ? hovered : innermost).map((zone) => refs.hold(zone));
  }

  watchDragOver(): void {
    this.#dragOver = undefined;
    addEventListener('dragover', this.#onDragOver, true);
  }

  /** A page takes a drop by cancelling `dragover`. A file input needs no script. */
  acceptsDrop(): boolean {
    removeEventListener('dragover', this.#onDragOver, true);
    const target = this.#dragOver?.target;
    return Boolean(this.#dragOver?.defaultPrevented) || (target instanceof HTMLInputElement && target.type === 'file');
  }

  viewportCenter(): wire.Point {
    return { x: innerWidth / 2, y: innerHeight / 2 };
  }

  readonly #onDragOver = (event: Event): void => {
    this.#dragOver = event;
  };

  #followDeclined(): string[] {
    const declined: string[] = [];
    const { channel } = this.state.hooks;
    this.#declined = declined;
    channel.on('declined', (event) => {
      event.preventDefault();
      if (declined.length < MAX_DECLINED) declined.push(event.detail);
      this.#onDeclined?.();
    });
    channel.send('missed');
    return declined;
  }
}
