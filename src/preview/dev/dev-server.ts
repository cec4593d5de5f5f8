import { type ProcessExit, type ProcessTree, startProcessTree } from '../../common/process-tree.js';
import { ignore, untilAborted, withTimeout } from '../../common/waiting.js';
import type { PreviewProblem } from '../types.js';
import { listeningSockets } from './addresses.js';
import type { Launch } from './launch.js';
import { OutputBuffer } from './output-buffer.js';
import { Excerpt, errorSpotter, readLines } from './server-log.js';
import { ServerUrlSearch } from './server-url-search.js';
import { diagnose, StartFailure } from './start-failure.js';

export interface DevServerOptions {
  startTimeoutMs: number;
  /** The project's previous server, which must free its port first. */
  replaces: DevServer | undefined;
  onProgress(line: string): void;
  onProblem(problem: PreviewProblem): void;
}

export const ERROR_REPORTED = 'The dev server reported an error.';

/** A problem is printed in several writes; it is reported once they have had this long to arrive. */
const GATHER_MS = 150;

/** One run of a project's dev script. */
export class DevServer {
  readonly launch: Launch;
  /** The server's home page. Rejects with a {@link StartFailure}, or an `AbortError` if it was stopped first. */
  readonly ready: Promise<URL>;
  readonly output: OutputBuffer;
  readonly #options: DevServerOptions;
  readonly #log = new Excerpt('last');
  readonly #isError = errorSpotter();
  readonly #ended = new AbortController();
  #tree: ProcessTree | undefined;
  #origin: string | undefined;
  #error: Excerpt | undefined;
  #crash: ProcessExit | undefined;
  #compilingSince: number | undefined;
  #gathering: NodeJS.Timeout | undefined;

  constructor(launch: Launch, options: DevServerOptions) {
    this.launch = launch;
    this.output = options.replaces?.output ?? new OutputBuffer();
    this.#options = options;
    this.ready = this.#start();
    this.ready.catch(ignore);
  }

  /** Set only while the server runs. */
  get origin(): string | undefined {
    return this.hasEnded ? undefined : this.#origin;
  }

  /** Where it answers, or did until it ended. */
  get lastOrigin(): string | undefined {
    return this.#origin;
  }

  get hasEnded(): boolean {
    return this.#ended.signal.aborted;
  }

  /** When it said that a build had begun, unless it has since said that it was over. */
  get compilingSince(): number | undefined {
    return this.#compilingSince;
  }

  /** Reports at once a problem whose lines are still being gathered. */
  check(): void {
    const [origin, error, crash] = [this.#origin, this.#error, this.#crash];
    if (!origin) return;
    this.#error = this.#crash = undefined;
    if (crash) {
      const message = `The dev server crashed: "${this.launch.command}" ${describeExit(crash)}.`;
      this.#options.onProblem({ kind: 'crash', origin, message, logTail: String(this.#log) });
    } else if (error && !this.hasEnded) {
      this.#options.onProblem({ kind: 'compile-error', origin, message: ERROR_REPORTED, logTail: String(error) });
    }
  }

  async stop(): Promise<void> {
    this.#ended.abort();
    clearTimeout(this.#gathering);
    await Promise.all([this.#tree?.stop(), this.#options.replaces?.stop()]);
  }

  async #start(): Promise<URL> {
    const { command, folder, env, manager } = this.launch;
    const { startTimeoutMs, replaces, onProgress } = this.#options;
    await replaces?.stop();
    this.#options.replaces = undefined;
    const search = new ServerUrlSearch(await listeningSockets());
    this.#ended.signal.throwIfAborted();

    onProgress(`Starting "${command}"`);
    const tree = startProcessTree(command, { cwd: folder, env, keepInputOpen: true });
    this.#tree = tree;
    for (const stream of [tree.stdout, tree.stderr]) {
      readLines(stream, (line) => {
        this.#read(line);
        if (this.#origin) return;
        search.read(line);
        onProgress(line);
      });
    }
    const start = withTimeout(Promise.race([search.outcome, tree.exited]), startTimeoutMs, ignore);
    const outcome = await untilAborted(start, this.#ended.signal).finally(() => search.end());
    if (outcome instanceof URL) {
      this.#origin = outcome.origin;
      void tree.exited.then((exit) => this.#noteExit(exit));
      this.check();
      onProgress(`Ready at ${outcome.href}`);
      return outcome;
    }

    await this.stop();
    const logTail = String(this.#log);
    if (outcome) {
      const ending = outcome === 'stalled' ? 'failed' : describeExit(outcome);
      throw diagnose(manager, logTail, `"${command}" ${ending} before it served anything.`);
    }
    const message = `"${command}" timed out: it printed no address that answered within ${startTimeoutMs / 1000} s.`;
    throw new StartFailure('start_timeout', message, logTail);
  }

  #read(line: string): void {
    this.#log.add(line);
    this.output.add(line);
    const isError = this.#isError(line);
    if (isError || /\b(?:compiled|built|complete|ready|done)\b/i.test(line)) this.#compilingSince = undefined;
    else if (/\b(?:re)?(?:compiling|building)\b/i.test(line)) this.#compilingSince = Date.now();
    if (isError && !this.#error && !this.hasEnded) {
      // An error's first lines say the most; a stack follows them.
      this.#error = new Excerpt('first');
      this.#checkSoon();
    }
    this.#error?.add(line);
  }

  #noteExit(exit: ProcessExit): void {
    if (this.hasEnded) return;
    this.#crash = exit;
    void this.stop();
    this.#checkSoon();
  }

  #checkSoon(): void {
    clearTimeout(this.#gathering);
    this.#gathering = setTimeout(() => this.check(), GATHER_MS);
  }
}

function describeExit({ code, signal, error }: ProcessExit): string {
  if (error) return `could not be run (${error.message})`;
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}
