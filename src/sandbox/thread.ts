import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { messageOf } from '../common/failure.js';
import { deferred, ignore, withTimeout } from '../common/waiting.js';
import guestSource from './guest/main.js?bundle';
import { LIMITS } from './limits.js';
import type { FromWorker, ToWorker } from './shared/protocol.js';
import { Stopwatch } from './shared/stopwatch.js';
import type { WorkerSetup } from './worker/main.js';
import workerSource from './worker/main.js?bundle';

const RESET_MS = 1_000;

/** A worker thread with an interpreter in it. It starts from text, so there is no file to find at run time. */
export class Thread {
  readonly #worker: Worker;
  readonly #replies: MessagePort;
  readonly #replied = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  readonly #stopwatch = new Stopwatch();
  #onMessage: (message: FromWorker) => void = ignore;
  #cpuAtStart = process.cpuUsage();
  #alive = true;

  constructor() {
    const { port1, port2 } = new MessageChannel();
    const setup: WorkerSetup = {
      guestSource,
      replies: port2,
      replied: this.#replied,
      stopwatch: this.#stopwatch.buffer,
      memoryBytes: LIMITS.memoryBytes,
      messageChars: LIMITS.messageChars,
    };
    this.#replies = port1;
    this.#worker = new Worker(`${workerSource}.serve(require)`, {
      eval: true,
      workerData: setup,
      transferList: [port2],
      // The host's loaders, flags and environment are not for this thread.
      execArgv: [],
      env: {},
      // Roomy enough that QuickJS notices a runaway recursion before V8 does.
      resourceLimits: { stackSizeMb: 16 },
    });
    this.#worker.on('message', (message: FromWorker) => this.#onMessage(message));
    this.#worker.on('error', (error) => this.#onMessage({ type: 'broken', message: messageOf(error) }));
    this.#worker.on('exit', () => {
      this.#alive = false;
      this.#replies.close();
      this.#onMessage({ type: 'broken', message: 'its thread ended' });
    });
    this.#worker.unref();
  }

  get alive(): boolean {
    return this.#alive;
  }

  /** Node 20 has no CPU clock for one thread. The stopwatch overcounts on a busy machine, so the process's CPU time caps it. */
  get cpuMs(): number {
    const { user, system } = process.cpuUsage(this.#cpuAtStart);
    return Math.min(this.#stopwatch.ms, (user + system) / 1000);
  }

  /** Begins a run. */
  take(onMessage: (message: FromWorker) => void): void {
    this.#cpuAtStart = process.cpuUsage();
    this.#onMessage = onMessage;
  }

  deliver(json: string): void {
    this.#worker.postMessage({ type: 'event', json } satisfies ToWorker);
  }

  /** Answers the request on which the thread is blocked. */
  reply(json: string): void {
    this.#replies.postMessage(json);
    Atomics.store(this.#replied, 0, 1);
    Atomics.notify(this.#replied, 0);
  }

  /** Throws away the last run's world. Says whether the thread is fit for another. */
  reset(): Promise<boolean> {
    const ready = deferred<boolean>();
    this.#onMessage = (message) => ready.resolve(message.type === 'ready');
    this.#worker.postMessage({ type: 'reset' } satisfies ToWorker);
    return withTimeout(ready.promise, RESET_MS, () => false);
  }

  async end(): Promise<void> {
    this.#alive = false;
    await this.#worker.terminate();
  }
}
