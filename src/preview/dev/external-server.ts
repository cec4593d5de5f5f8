import { isRunning } from '../../common/is-running.js';
import { isOn } from '../paths.js';
import type { PreviewProblem } from '../types.js';
import type { DevServer } from './dev-server.js';
import { acceptsConnections } from './probe.js';
import { frameworkName, type Project } from './project.js';

export interface ExternalServerOptions {
  project: Project;
  home: URL;
  runBy: 'person' | 'host';
  /** The process that runs it, where that is known. */
  pid?: number;
  onProblem(problem: PreviewProblem): void;
}

/** A server that the person or the host runs. We never signal it, and cannot see its output. */
export class ExternalServer implements DevServer {
  readonly project: Project;
  readonly folder: string;
  readonly framework: string | undefined;
  readonly source: DevServer['source'];
  readonly ready: Promise<URL>;
  readonly origin: string;
  readonly urls: URL[];
  readonly #options: ExternalServerOptions;
  #isReleased = false;

  constructor(options: ExternalServerOptions) {
    this.#options = options;
    this.project = options.project;
    this.folder = options.project.folder;
    this.framework = frameworkName(options.project);
    this.source = { runBy: options.runBy };
    this.ready = Promise.resolve(options.home);
    this.urls = [options.home];
    this.origin = options.home.origin;
  }

  /** Asked afresh each time, since whatever takes the port next must not pass for the preview. */
  get hasEnded(): boolean {
    const { pid } = this.#options;
    return this.#isReleased || (pid !== undefined && !isRunning(pid));
  }

  has(url: string): boolean {
    return isOn(this.origin, url);
  }

  async isUsable(): Promise<boolean> {
    return !this.hasEnded && acceptsConnections(this.#options.home);
  }

  check(): void {
    if (this.#isReleased || !this.hasEnded) return;
    this.#isReleased = true;
    const message = "The user's own dev server has stopped.";
    this.#options.onProblem({ kind: 'crash', origin: this.origin, message, logTail: '' });
  }

  async stop(): Promise<void> {
    this.#isReleased = true;
  }
}
