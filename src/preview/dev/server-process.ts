import { describeHeldBack } from '../../common/child-environment.js';
import { type ProcessExit, type ProcessTree, startProcessTree } from '../../common/process-tree.js';
import type { ProcessPlan } from './launch.js';
import { condense, errorSpotter, isFrame } from './server-errors.js';
import { excerpt, readLines } from './server-log.js';

export interface ServerProcessOptions {
  /** The workspace, from which paths in errors are given. */
  root: string;
  passEnv: readonly string[] | undefined;
  onLine(line: string): void;
  /** It printed a line of an error, which `takeError` gives. */
  onErrorLine(): void;
}

/** Enough for a chain of tracebacks, before the frames of libraries are taken out. */
const MAX_LINES = 1_000;

/** One command of a dev server, and what it prints. */
export class ServerProcess {
  readonly plan: ProcessPlan;
  readonly exited: Promise<ProcessExit>;
  /** When it said that a build had begun, unless it has since said that it was over. */
  compilingSince: number | undefined;
  readonly #tree: ProcessTree;
  readonly #options: ServerProcessOptions;
  readonly #isError = errorSpotter();
  readonly #latest: string[] = [];
  #error: string[] | undefined;

  constructor(plan: ProcessPlan, options: ServerProcessOptions) {
    this.plan = plan;
    this.#options = options;
    const { command, cwd, env } = plan;
    this.#tree = startProcessTree(command, { cwd, env, passEnv: options.passEnv, keepInputOpen: true });
    this.exited = this.#tree.exited;
    for (const stream of [this.#tree.stdout, this.#tree.stderr]) readLines(stream, (line) => this.#read(line));
  }

  get pid(): number | undefined {
    return this.#tree.pid;
  }

  get logTail(): string {
    return excerpt(condense(this.#latest, this.#options.root), 'last');
  }

  /** The error that it has printed since the last call, with all lines after it. An error's first lines say the most. */
  takeError(): string | undefined {
    const lines = this.#error;
    this.#error = undefined;
    return lines && excerpt(condense(lines, this.#options.root), 'first');
  }

  /** A sentence, with a space before it, on the credentials that it did not get. With `text`, only if that names one. */
  describeHeldBack(text?: string): string {
    const { heldBack } = this.#tree;
    if (text !== undefined && !heldBack.some((name) => text.includes(name))) return '';
    const note = describeHeldBack(heldBack, 'preview.passEnv (--pass-env)', this.logTail);
    return note && ` ${note}`;
  }

  stop(): Promise<void> {
    return this.#tree.stop();
  }

  #read(line: string): void {
    const isError = this.#isError(line);
    if (isError || /\b(?:compiled|built|complete|ready|done)\b/i.test(line)) this.compilingSince = undefined;
    else if (/\b(?:re)?(?:compiling|building)\b/i.test(line)) this.compilingSince = Date.now();
    // An exception of any name is known by its first frame, which follows it.
    if (isError) this.#error ??= isFrame(line) ? this.#latest.slice(-1) : [];
    if (this.#error && this.#error.length < MAX_LINES) this.#error.push(line);
    if (this.#latest.push(line) > MAX_LINES) this.#latest.shift();
    this.#options.onLine(line);
    if (isError) this.#options.onErrorLine();
  }
}
