import { type ProcessExit, type ProcessTree, startProcessTree } from '../../common/process-tree.js';
import { ignore, untilAborted, withTimeout } from '../../common/waiting.js';
import type { PreviewProblem } from '../types.js';
import { type DevServer, ERROR_REPORTED } from './dev-server.js';
import type { Launch } from './launch.js';
import type { OutputBuffer } from './output-buffer.js';
import type { Project } from './project.js';
import { Excerpt, errorSpotter, readLines } from './server-log.js';
import { ServerUrlSearch } from './server-url-search.js';
import { diagnose, StartFailure } from './start-failure.js';

export interface SpawnedServerOptions {
  startTimeoutMs: number;
  output: OutputBuffer;
  onProgress(line: string): void;
  onProblem(problem: PreviewProblem): void;
}

/** A problem is printed in several writes; it is reported once they have had this long to arrive. */
const GATHER_MS = 150;

/** One run of a project's dev script. */
export class SpawnedServer implements DevServer {
  readonly folder: string;
  readonly framework: string | undefined;
  readonly source: DevServer['source'];
  readonly ready: Promise<URL>;
  readonly #launch: Launch;
  readonly #options: SpawnedServerOptions;
  readonly #log = new Excerpt('last');
  readonly #isError = errorSpotter();
  readonly #ended = new AbortController();
  #tree: ProcessTree | undefined;
  #origin: string | undefined;
  #error: Excerpt | undefined;
  #crash: ProcessExit | undefined;
  #compilingSince: number | undefined;
  #gathering: NodeJS.Timeout | undefined;

  constructor(project: Project, launch: Launch, options: SpawnedServerOptions) {
    this.folder = project.folder;
    this.framework = project.framework?.name;
    this.source = { command: launch.command };
    this.#launch = launch;
    this.#options = options;
    this.ready = this.#start(project);
    this.ready.catch(ignore);
  }

  get origin(): string | undefined {
    return this.#origin;
  }

  get hasEnded(): boolean {
    return this.#ended.signal.aborted;
  }

  get compilingSince(): number | undefined {
    return this.#compilingSince;
  }

  /** Reports at once a problem whose lines are still being gathered. */
  check(): void {
    const [origin, error, crash] = [this.#origin, this.#error, this.#crash];
    if (!origin) return;
    this.#error = this.#crash = undefined;
    if (crash) {
      const message = `The dev server crashed: "${this.#launch.command}" ${describeExit(crash)}.`;
      this.#options.onProblem({ kind: 'crash', origin, message, logTail: String(this.#log) });
    } else if (error && !this.hasEnded) {
      this.#options.onProblem({ kind: 'compile-error', origin, message: ERROR_REPORTED, logTail: String(error) });
    }
  }

  async stop(): Promise<void> {
    this.#ended.abort();
    clearTimeout(this.#gathering);
    await this.#tree?.stop();
  }

  async #start(project: Project): Promise<URL> {
    const { command, env, manager } = this.#launch;
    const { startTimeoutMs, onProgress } = this.#options;
    const search = await ServerUrlSearch.before(project);
    this.#ended.signal.throwIfAborted();

    onProgress(`Starting "${command}"`);
    const tree = startProcessTree(command, { cwd: this.folder, env, keepInputOpen: true });
    this.#tree = tree;
    search.watchSockets().catch(ignore);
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
    const message = `"${command}" timed out: it served no page within ${startTimeoutMs / 1000} s.`;
    throw new StartFailure('start_timeout', message, logTail);
  }

  #read(line: string): void {
    this.#log.add(line);
    this.#options.output.add(line);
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
