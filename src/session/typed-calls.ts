import type { ToolImage, ToolResult } from '../common/result.js';
import { type ArgumentsOf, BROWSER_TOOLS, type DataOf, type Method } from '../tools/index.js';
import type { CallOptions } from './pipeline/pipeline.js';
import { ToolError } from './pipeline/results.js';

/** What a typed method resolves to. */
export type OkResult<Data> = ToolResult<Data> & { status: 'ok'; data: Data };

/** What a typed method that works on one page resolves to. */
export type PageResult<Data> = OkResult<Data> & { pageId: string };

type Answer<Name extends Method> = Promise<PageResult<DataOf<Name>>>;

/** One method per built-in tool. Each takes the path of `call`, and throws a {@link ToolError} unless it ends as `ok`. */
export abstract class TypedCalls {
  abstract call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult>;

  /** Shows an HTML file of the workspace, kept current as files are saved. */
  openLocalPreview(args: ArgumentsOf<'openLocalPreview'>, options?: CallOptions): Answer<'openLocalPreview'> {
    return this.#typed('openLocalPreview', args, options);
  }

  /** Opens an address in a new tab, and reads it. */
  openBrowserPage(args: ArgumentsOf<'openBrowserPage'>, options?: CallOptions): Answer<'openBrowserPage'> {
    return this.#typed('openBrowserPage', args, options);
  }

  /** Lists the agent's pages. */
  listBrowserPages(
    args: ArgumentsOf<'listBrowserPages'> = {},
    options?: CallOptions,
  ): Promise<OkResult<DataOf<'listBrowserPages'>>> {
    return this.#typed('listBrowserPages', args, options);
  }

  /** Reads a page, a part of it, or what follows a cursor. */
  readPage(args: ArgumentsOf<'readPage'>, options?: CallOptions): Answer<'readPage'> {
    return this.#typed('readPage', args, options);
  }

  /** Takes a picture of the viewport, an element or the full page. */
  screenshotPage(
    args: ArgumentsOf<'screenshotPage'>,
    options?: CallOptions,
  ): Promise<PageResult<DataOf<'screenshotPage'>> & { image: ToolImage }> {
    return this.#typed('screenshotPage', args, options);
  }

  /** Goes to an address, back or forward, reloads, or resizes the viewport. */
  navigatePage(args: ArgumentsOf<'navigatePage'>, options?: CallOptions): Answer<'navigatePage'> {
    return this.#typed('navigatePage', args, options);
  }

  /** Clicks an element, and reports the change. */
  clickElement(args: ArgumentsOf<'clickElement'>, options?: CallOptions): Answer<'clickElement'> {
    return this.#typed('clickElement', args, options);
  }

  /** Enters text or a secret, or presses a key, and reports the change. */
  typeInPage(args: ArgumentsOf<'typeInPage'>, options?: CallOptions): Answer<'typeInPage'> {
    return this.#typed('typeInPage', args, options);
  }

  /** Fills several fields, and reports the change. */
  fillForm(args: ArgumentsOf<'fillForm'>, options?: CallOptions): Answer<'fillForm'> {
    return this.#typed('fillForm', args, options);
  }

  /** Moves the pointer over an element, and reports the change. */
  hoverElement(args: ArgumentsOf<'hoverElement'>, options?: CallOptions): Answer<'hoverElement'> {
    return this.#typed('hoverElement', args, options);
  }

  /** Drags one element onto another, and reports the change. */
  dragElement(args: ArgumentsOf<'dragElement'>, options?: CallOptions): Answer<'dragElement'> {
    return this.#typed('dragElement', args, options);
  }

  /** Answers a waiting dialog or file chooser. */
  handleDialog(args: ArgumentsOf<'handleDialog'>, options?: CallOptions): Answer<'handleDialog'> {
    return this.#typed('handleDialog', args, options);
  }

  /** Runs Playwright code in the sandbox, or waits for code that is still running. */
  runPlaywrightCode(args: ArgumentsOf<'runPlaywrightCode'>, options?: CallOptions): Answer<'runPlaywrightCode'> {
    return this.#typed('runPlaywrightCode', args, options);
  }

  /** Closes one of the agent's own pages. */
  closePage(args: ArgumentsOf<'closePage'>, options?: CallOptions): Answer<'closePage'> {
    return this.#typed('closePage', args, options);
  }

  async #typed<Result>(method: Method, args: unknown, options: CallOptions | undefined): Promise<Result> {
    const result = await this.call(BROWSER_TOOLS[method].name, args, options);
    if (result.status !== 'ok') throw new ToolError(result);
    return result as Result;
  }
}
