import { CrossWorldChannel } from './channel.js';
import type { Fact } from './hooks/handlers.js';

/** What the page has under way for the action or the load. */
export interface WorkStatus {
  /** How much holds the result back: as usual, if the page says that it is busy, and behind a splash screen. */
  awaited: { usual: number; busy: number; splash: number };
  /** How long ago the page last asked its server for something of a new kind. */
  idleMs: number;
  /** The method and URL of each open request, as the page gave them. */
  requests: string[];
}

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

  shadowRootOf(element: Element): ShadowRoot | null {
    return element.shadowRoot ?? (this.#hasClosedRoots ? (this.#closedRoots.get(element) ?? null) : null);
  }

  work(): WorkStatus {
    const [counts = '', ...requests] = this.#ask('status').split('\n');
    const [usual = 0, busy = 0, splash = 0, idleMs = performance.now()] = counts.split(' ').filter(Boolean).map(Number);
    return { awaited: { usual, busy, splash }, idleMs, requests };
  }

  /** Whether the page's code that has just run was going on before the action. */
  inBackground(): boolean {
    return this.#ask('cause') === 'background';
  }

  #ask(topic: 'status' | 'cause'): string {
    this.#answer = '';
    this.channel.send(topic);
    return this.#answer;
  }

  #learn(node: EventTarget | null | undefined, fact: string): void {
    if (node instanceof ShadowRoot) {
      this.onLearn?.(node.host);
      if (node.mode === 'open') return;
      this.#closedRoots.set(node.host, node);
      this.#hasClosedRoots = true;
    } else if (node instanceof Element) {
      this.onLearn?.(node);
      this.#facts.set(node, [...(this.#facts.get(node) ?? []), fact]);
    }
  }
}
