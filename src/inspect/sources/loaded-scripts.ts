import type { CdpTarget } from '../../browser/collectors/cdp-targets.js';
import { ignore } from '../../common/waiting.js';
import { MAX_RESOURCE_BYTES } from './load-resource.js';

export interface LoadedScript {
  scriptId: string;
  url: string;
  hash: string;
  /** From 0. Not 0 for a script inside an HTML document. */
  startLine: number;
  endLine: number;
  length?: number;
  sourceMapURL?: string;
  /** Whether it names itself, as evaluated code does. Its URL then says nothing of its version. */
  hasSourceURL?: boolean;
}

/**
 * The scripts that a page runs, evaluated ones included. The debugger slows a page down, so it is on only from the first
 * question until `close`.
 */
export class LoadedScripts {
  readonly #target: CdpTarget;
  readonly #scripts: LoadedScript[] = [];
  #listing: Promise<unknown> | undefined;
  #isClosed = false;

  constructor(target: CdpTarget) {
    this.#target = target;
  }

  /** The scripts of that URL, newest first. */
  async at(url: string): Promise<LoadedScript[]> {
    this.#requireOpen();
    this.#listing ??= this.#list();
    await this.#listing;
    return this.#scripts.filter((script) => script.url === url).sort((a, b) => Number(b.scriptId) - Number(a.scriptId));
  }

  async textOf({ scriptId, length = 0 }: LoadedScript): Promise<string | undefined> {
    this.#requireOpen();
    if (length > MAX_RESOURCE_BYTES) return undefined;
    return (await this.#target.send('Debugger.getScriptSource', { scriptId })).scriptSource;
  }

  close(): void {
    this.#isClosed = true;
    this.#target.off('Debugger.scriptParsed', this.#add).off('Debugger.scriptFailedToParse', this.#add);
    if (this.#listing) this.#target.send('Debugger.disable').catch(ignore);
  }

  #list(): Promise<unknown> {
    this.#target.on('Debugger.scriptParsed', this.#add).on('Debugger.scriptFailedToParse', this.#add);
    // A `debugger` statement can run between the two commands.
    const resume = (): unknown => this.#target.send('Debugger.resume').catch(ignore);
    return Promise.all([
      this.#target.send('Debugger.enable'),
      this.#target.send('Debugger.setSkipAllPauses', { skip: true }),
      resume(),
    ]);
  }

  #requireOpen(): void {
    if (this.#isClosed) throw new Error('The time for reading scripts is over.');
  }

  readonly #add = (script: LoadedScript): void => {
    if (script.url) this.#scripts.push(script);
  };
}
