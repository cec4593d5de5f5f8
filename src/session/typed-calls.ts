import type { z } from 'zod';
import type { ToolImage, ToolResult } from '../common/result.js';
import type { BrowserTool } from '../tools/browser-tool.js';
import { BROWSER_TOOLS } from '../tools/index.js';
import type { PageList } from '../tools/list-browser-pages.js';
import type { ScreenshotData } from '../tools/screenshot-page.js';
import type { CallOptions } from './pipeline/pipeline.js';
import { ToolError } from './pipeline/results.js';

/** What a typed method resolves to. */
export type OkResult<Data> = ToolResult<Data> & { status: 'ok'; data: Data };

/** What a typed method that works on one page resolves to. */
export type PageResult<Data> = OkResult<Data> & { pageId: string };

type Tools = Record<string, Pick<BrowserTool, 'name' | 'input'>>;
type DataOf<Tool> = Tool extends BrowserTool<infer _Input, infer Data, unknown> ? Data : never;

/** The compiler writes these types out, so the package's declarations hold plain arguments, and no schema. */
function methodsFor<Given extends Tools>(
  tools: Given,
): {
  [Method in keyof Given]: (
    args: z.input<Given[Method]['input']>,
    options?: CallOptions,
  ) => Promise<PageResult<DataOf<Given[Method]>>>;
} {
  const methods = Object.entries(tools).map(([method, { name }]) => [
    method,
    function (this: TypedCalls, args?: unknown, options?: CallOptions): Promise<ToolResult> {
      return okOrThrow(this.call(name, args, { ...options, isBuiltIn: true }));
    },
  ]);
  return Object.fromEntries(methods);
}

const METHODS = methodsFor(BROWSER_TOOLS);

type PageMethods = typeof METHODS;
export type ArgumentsOf<Method extends keyof PageMethods> = Parameters<PageMethods[Method]>[0];

export interface TypedCalls extends Omit<PageMethods, 'listBrowserPages' | 'screenshotPage' | 'exportTest'> {
  /** Lists the agent's pages. */
  listBrowserPages(args?: ArgumentsOf<'listBrowserPages'>, options?: CallOptions): Promise<OkResult<PageList>>;
  /** Takes a picture of the viewport, an element or the full page. */
  screenshotPage(
    args: ArgumentsOf<'screenshotPage'> & { compare?: false },
    options?: CallOptions,
  ): Promise<PageResult<ScreenshotData> & { image: ToolImage }>;
  /** With `compare`, there is no image if nothing has changed. */
  screenshotPage(args: ArgumentsOf<'screenshotPage'>, options?: CallOptions): Promise<PageResult<ScreenshotData>>;
}

/** One method per built-in tool. Each takes the path of `call`, and throws a {@link ToolError} unless it ends as `ok`. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the static block defines every method of the interface.
export abstract class TypedCalls {
  abstract call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult>;

  static {
    Object.assign(TypedCalls.prototype, METHODS);
  }
}

export async function okOrThrow<Result extends ToolResult>(call: Promise<ToolResult>): Promise<Result> {
  const result = await call;
  if (result.status !== 'ok') throw new ToolError(result);
  return result as Result;
}
