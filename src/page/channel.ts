import type { Fact } from './waiting/facts.js';

/**
 * `action` announces input. Each `fact` is sent once our world is `listening`.
 * `cause` is answered by `answer`; `nodes` by `carrier` and `node`. `hello` and `sheets` are claimed.
 * `declining` turns the browser's own dialogs off or on; `declined` reports one, and answers `missed`.
 */
type Topic =
  | 'hello'
  | 'action'
  | 'listening'
  | 'fact'
  | 'cause'
  | 'answer'
  | 'nodes'
  | 'carrier'
  | 'node'
  | 'sheets'
  | 'pick'
  | 'declining'
  | 'declined'
  | 'missed';

/**
 * Synchronous messages between the page's world and ours, as events with names that the page cannot guess.
 * They travel on `performance`, an event target that both worlds share and that `document.open()` leaves alone.
 */
export class CrossWorldChannel {
  readonly #secret: string;
  // Taken now, before the page's scripts can replace them.
  readonly #bus = performance;
  readonly #CustomEvent = CustomEvent;
  readonly #listen = Function.prototype.call.bind(EventTarget.prototype.addEventListener);
  readonly #dispatch = Function.prototype.call.bind(EventTarget.prototype.dispatchEvent);

  constructor(secret: string) {
    this.#secret = secret;
  }

  name(topic: Topic): string {
    return `${this.#secret}:${topic}`;
  }

  event(topic: Topic, detail = ''): CustomEvent<string> {
    return new this.#CustomEvent(this.name(topic), { detail, cancelable: true });
  }

  /** Returns whether a listener claimed the message with `preventDefault`. */
  send(topic: Topic, detail = ''): boolean {
    return this.dispatch(this.event(topic, detail));
  }

  /** The other world gets a copy. */
  sendFact(fact: Fact): void {
    this.dispatch(new this.#CustomEvent(this.name('fact'), { detail: fact }));
  }

  onFact(listener: (fact: Fact) => void): void {
    this.#listen(this.#bus, this.name('fact'), ({ detail }: CustomEvent<Fact>) => listener(detail));
  }

  dispatch(event: Event, target: EventTarget = this.#bus): boolean {
    return !this.#dispatch(target, event);
  }

  on(topic: Topic, listener: (event: CustomEvent<string>) => void, target: EventTarget = this.#bus): void {
    this.#listen(target, this.name(topic), listener);
  }
}
