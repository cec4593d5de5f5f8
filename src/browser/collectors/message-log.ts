/** For each connection, so that a flood on one pushes out nothing of another. */
const MAX_MESSAGES = 200;
const MAX_CHARS = 100_000;

export interface StreamMessage {
  direction: 'sent' | 'received';
  /** The name of a server-sent event, or `binary`. */
  kind?: string;
  text: string;
}

/** The latest messages of a WebSocket or an event stream. */
export class MessageLog {
  readonly messages: StreamMessage[] = [];
  #chars = 0;

  add(message: StreamMessage): void {
    this.messages.push(message);
    this.#chars += message.text.length;
    while (this.messages.length > MAX_MESSAGES || this.#chars > MAX_CHARS) {
      this.#chars -= this.messages.shift()?.text.length ?? 0;
    }
  }
}
