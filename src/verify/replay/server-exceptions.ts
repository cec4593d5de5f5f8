import type { PreviewManager } from '../../preview/preview-manager.js';
import type { Replay } from './replay.js';

/** Listens to what a preview's server logs during one replay. */
export class ServerExceptions {
  readonly stop: () => void;
  readonly #previews: PreviewManager;
  #first: string | undefined;

  constructor(previews: PreviewManager) {
    this.#previews = previews;
    this.stop = previews.on('problem', ({ logTail }) => {
      const lines = logTail.split('\n');
      const frame = lines.findIndex((line) => /^\s+at /.test(line));
      const exception = lines.slice(0, Math.max(frame, 0)).findLast((line) => /^\S/.test(line));
      this.#first ??= exception ? `${exception} ${lines[frame]?.trim()}` : lines[0];
    });
  }

  /** Gives the first request that failed on the server the first exception, with its line in the project. */
  async explain({ steps }: Replay): Promise<void> {
    const isServerError = (fact: string): boolean => /^request failed.* HTTP 5/.test(fact);
    const step = steps.find(({ facts }) => facts.errors.some(isServerError));
    const fact = step?.facts.errors.find(isServerError);
    if (!step || !fact) return;
    await this.#previews.sync();
    if (this.#first) step.details[fact] = `${fact}; the server logged ${this.#first}`;
  }
}
