import { Channel } from './channel.js';
import type { Fact } from './hooks/handlers.js';

/** Our world's end of the channel: what the hooks in the page's world know. Without hooks, it knows nothing. */
export class Bridge {
  readonly channel: Channel;
  readonly #facts = new WeakMap<Element, string[]>();
  readonly #closedRoots = new WeakMap<Element, ShadowRoot>();
  #hasClosedRoots = false;
  #carrier: Event | undefined;
  #answer = '';

  constructor(secret: string) {
    this.channel = new Channel(secret);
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

  knowsOf(element: Element): boolean {
    return this.#facts.has(element);
  }

  knows(element: Element, fact: Fact): boolean {
    return this.#facts.get(element)?.includes(fact) ?? false;
  }

  shadowRootOf(element: Element): ShadowRoot | null {
    return element.shadowRoot ?? (this.#hasClosedRoots ? (this.#closedRoots.get(element) ?? null) : null);
  }

  work(): { awaited: number; timers: number; requests: number } {
    const [awaited = 0, timers = 0, requests = 0] = this.#ask('status').split(' ').map(Number);
    return { awaited, timers, requests };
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
      this.#closedRoots.set(node.host, node);
      this.#hasClosedRoots = true;
    } else if (node instanceof Element) {
      this.#facts.set(node, [...(this.#facts.get(node) ?? []), fact]);
    }
  }
}
