import type { BrowserSession } from '../../session/browser-session.js';

/** An adapter's tools may be made anew for each run, so this is kept by session. */
const conversations = new WeakMap<BrowserSession, Conversation>();

export function conversationOf(session: BrowserSession): Conversation {
  const conversation = conversations.get(session) ?? new Conversation(session);
  conversations.set(session, conversation);
  return conversation;
}

/** Notices when results have left the model's context, as in a new chat or after a summary. A diff from them would mislead. */
class Conversation {
  readonly #session: BrowserSession;
  readonly #callIds = new Set<string>();
  #messages: object | undefined;

  constructor(session: BrowserSession) {
    this.#session = session;
  }

  /** Call it with what the model is given, and the ids of the calls whose results are in that. */
  check(messages: object, present: readonly string[]): void {
    // The calls of one turn come with the same messages, which hold none of their results.
    if (messages === this.#messages) return;
    this.#messages = messages;
    const ids = new Set(present);
    // Before the first call, whatever was read went to the host.
    if (this.#callIds.size > 0 && [...this.#callIds].every((id) => ids.has(id))) return;
    this.#callIds.clear();
    this.#session.forgetSnapshots();
  }

  add(callId: string): void {
    this.#callIds.add(callId);
  }
}
