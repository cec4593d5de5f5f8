import type { QuickJSContext, QuickJSHandle, QuickJSWASMModule } from 'quickjs-emscripten-core';
import type { GuestEvent, Natives } from '../shared/protocol.js';
import { createNatives } from './natives.js';

const STACK_BYTES = 512 * 1024;

export interface InterpreterLink {
  /** Sends a request to the host and blocks until the answer is there. */
  request(json: string): string;
  /** Runs `work` on the CPU clock, and reports whatever it throws. */
  compute(work: () => void): void;
}

/** A fresh QuickJS world for one run. Text is all that goes in or comes out. */
export class Interpreter {
  readonly #context: QuickJSContext;
  readonly #receive: QuickJSHandle;
  readonly #stopTimers: () => void;
  #finished = false;

  constructor(engine: QuickJSWASMModule, guestSource: string, link: InterpreterLink) {
    const context = engine.newContext();
    context.runtime.setMaxStackSize(STACK_BYTES);
    const { natives, stopTimers } = createNatives((id) =>
      link.compute(() => this.deliver(JSON.stringify({ kind: 'timer', id } satisfies GuestEvent))),
    );
    const serve = (name: string, json: string): string => {
      if (this.#finished) throw new Error('The run has ended.');
      if (name === 'finish') this.#finished = true;
      if (name === 'request' || name === 'finish') return link.request(json);
      if (!Object.hasOwn(natives, name)) throw new Error(`Unknown helper ${name}.`);
      return JSON.stringify(Reflect.apply(natives[name as keyof Natives], undefined, JSON.parse(json)) ?? null);
    };
    const connect = context.unwrapResult(context.evalCode(`${guestSource}.connect`, 'sandbox', { type: 'global' }));
    const outside = context.newFunction('outside', (name, json) =>
      context.newString(serve(context.getString(name), context.getString(json))),
    );
    this.#receive = context.unwrapResult(context.callFunction(connect, context.undefined, outside));
    outside.dispose();
    connect.dispose();
    this.#context = context;
    this.#stopTimers = stopTimers;
  }

  /** Hands the code an event, and runs it until it waits again. */
  deliver(json: string): void {
    if (this.#finished) return;
    const context = this.#context;
    context
      .newString(json)
      .consume((text) => context.unwrapResult(context.callFunction(this.#receive, context.undefined, text)))
      .dispose();
    while (!this.#finished && context.runtime.hasPendingJob()) context.runtime.executePendingJobs(16).dispose();
  }

  dispose(): void {
    this.#stopTimers();
    this.#receive.dispose();
    this.#context.dispose();
  }
}
