import { CrossWorldChannel } from './channel.js';
import type { Fact } from './hooks/handlers.js';
import type { Caller } from './waiting/facts.js';

/** Our world's end of the channel: what the hooks in the page's world know. Without hooks, it knows nothing. */
export class HooksClient {
  readonly channel: CrossWorldChannel;
  /** Told of each element that has gained a listener or a shadow root. */
  onLearn: ((element: Element) => void) | undefined;
  readonly #facts = new WeakMap<Element, string[]>();
  readonly #closedRoots = new WeakMap<Element, ShadowRoot>();
  #hasClosedRoots = false;
  #carrier: Event | undefined;
  #answer = '';

  constructor(secret: string) {
    this.channel = new CrossWorldChannel(secret);
    this.channel.on('answer', ({ detail }) => {
      this.#answer = detail;
    });
    this.channel.on('carrier', (event) => {
      this.#carrier = event;
    });
    this.channel.on('node', ({ detail }) => this.#learn(this.#carrier?.target, detail));
  }

  /** Catches up with the listeners and shadow roots that the page has added. */
  sync(): void {
    this.channel.send('nodes');
  }

  /** Also looks over the whole document for the handlers that frameworks keep on their elements. */
  survey(): void {
    this.channel.send('nodes', 'delegated');
  }

  /** Whether a style sheet that a script changes would become known as `edited`. */
  watchesSheets(): boolean {
    return this.channel.send('sheets');
  }

  knowsOf(element: Element): boolean {
    return this.#facts.has(element);
  }

  knows(element: Element, fact: Fact): boolean {
    return this.#facts.get(element)?.includes(fact) ?? false;
  }

  noteShadowRoot(root: ShadowRoot): void {
    this.onLearn?.(root.host);
    if (root.mode === 'open') return;
    this.#closedRoots.set(root.host, root);
    this.#hasClosedRoots = true;
  }

  shadowRootOf(element: Element): ShadowRoot | null {
    return element.shadowRoot ?? (this.#hasClosedRoots ? (this.#closedRoots.get(element) ?? null) : null);
  }

  /** What called the page's code that has just run. */
  caller(): Caller {
    this.#answer = 'unknown';
    this.channel.send('cause');
    return this.#answer as Caller;
  }

  #learn(node: EventTarget | null | undefined, fact: string): void {
    if (node instanceof ShadowRoot) this.noteShadowRoot(node);
    else if (node instanceof Element) {
      this.onLearn?.(node);
      this.#facts.set(node, [...(this.#facts.get(node) ?? []), fact]);
    }
  }
}
