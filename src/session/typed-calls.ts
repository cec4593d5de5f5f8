import type { z } from 'zod';
import type { ToolImage, ToolResult } from '../common/result.js';
import type { BrowserTool } from '../tools/browser-tool.js';
import { BROWSER_TOOLS } from '../tools/index.js';
import type { CallOptions } from './pipeline/pipeline.js';
import { ToolError } from './pipeline/results.js';

/** What a typed method resolves to. */
export type OkResult<Data> = ToolResult<Data> & { status: 'ok'; data: Data };

/** What a typed method that works on one page resolves to. */
export type PageResult<Data> = OkResult<Data> & { pageId: string };

type Tools = typeof BROWSER_TOOLS;
export type ArgumentsOf<Method extends keyof Tools> = z.input<Tools[Method]['input']>;
type DataOf<Method extends keyof Tools> =
  Tools[Method] extends BrowserTool<infer _Input, infer Data, unknown> ? Data : never;

type PageMethods = {
  [Method in keyof Tools]: (args: ArgumentsOf<Method>, options?: CallOptions) => Promise<PageResult<DataOf<Method>>>;
};

export interface TypedCalls extends Omit<PageMethods, 'listBrowserPages' | 'screenshotPage' | 'exportTest'> {
  /** Lists the agent's pages. */
  listBrowserPages(
    args?: ArgumentsOf<'listBrowserPages'>,
    options?: CallOptions,
  ): Promise<OkResult<DataOf<'listBrowserPages'>>>;
  /** Takes a picture of the viewport, an element or the full page. */
  screenshotPage(
    args: ArgumentsOf<'screenshotPage'> & { compare?: false },
    options?: CallOptions,
  ): Promise<PageResult<DataOf<'screenshotPage'>> & { image: ToolImage }>;
  /** With `compare`, there is no image if nothing has changed. */
  screenshotPage(
    args: ArgumentsOf<'screenshotPage'>,
    options?: CallOptions,
  ): Promise<PageResult<DataOf<'screenshotPage'>>>;
}

/** One method per built-in tool. Each takes the path of `call`, and throws a {@link ToolError} unless it ends as `ok`. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the static block defines every method of the interface.
export abstract class TypedCalls {
  abstract call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult>;

  static {
    for (const [method, { name }] of Object.entries(BROWSER_TOOLS)) {
      function value(this: TypedCalls, args?: unknown, options?: CallOptions): Promise<ToolResult> {
        return okOrThrow(this.call(name, args, options));
      }
      Object.defineProperty(TypedCalls.prototype, method, { value, writable: true, configurable: true });
    }
  }
}

export async function okOrThrow<Result extends ToolResult>(call: Promise<ToolResult>): Promise<Result> {
  const result = await call;
  if (result.status !== 'ok') throw new ToolError(result);
  return result as Result;
}
