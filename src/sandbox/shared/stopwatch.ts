const now = (): bigint => process.hrtime.bigint();

/**
 * The time that a worker has spent computing, which the host can read even while the worker is stuck in a loop.
 * One cell holds the total when stopped, and the total less the starting time (a negative number) when running.
 */
export class Stopwatch {
  readonly #cell: BigInt64Array;

  constructor(readonly buffer = new SharedArrayBuffer(BigInt64Array.BYTES_PER_ELEMENT)) {
    this.#cell = new BigInt64Array(buffer);
  }

  start(): void {
    Atomics.sub(this.#cell, 0, now());
  }

  stop(): void {
    Atomics.add(this.#cell, 0, now());
  }

  reset(): void {
    Atomics.store(this.#cell, 0, 0n);
  }

  get ms(): number {
    const value = Atomics.load(this.#cell, 0);
    return Number(value < 0n ? value + now() : value) / 1e6;
  }
}
