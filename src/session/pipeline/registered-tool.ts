import { z } from 'zod';
import type { Tab } from '../../browser/tab/tab.js';
import type { Locale, Localized } from '../../common/result.js';
import type { PolicyRequest } from '../../policy/index.js';
import { rulesOf } from '../../policy/tool-rules.js';
import type { BrowserOutput, BrowserTool, BrowserToolContext } from '../../tools/browser-tool.js';
import { withElementNames } from '../../tools/shared/element-names.js';
import type { ActivityKind, ToolDefinition } from '../../tools/tool.js';
import type { Place } from './call-queue.js';
import { schemaOf } from './parse-arguments.js';
import { asBrowserFailure } from './results.js';
import { type HostCall, runHostCode } from './run-host-code.js';

export type Arguments = Record<string, unknown>;

/** A call that has passed every guard. Each kind of tool takes the context that it is written for. */
export interface RunningCall extends HostCall {
  browserContext: BrowserToolContext;
}

/** A built-in tool or a host's, in the one form that the pipeline knows. */
export interface RegisteredTool extends Pick<ToolDefinition, 'name' | 'description' | 'input' | 'effect' | 'module'> {
  schema: Record<string, unknown>;
  /** Whether the schema is another program's, which may take arguments that it does not list. */
  hasOwnSchema?: boolean;
  kind: ActivityKind;
  /** What the policy is told that the tool is. */
  identity: PolicyRequest;
  touches: NonNullable<BrowserTool['touches']>;
  isListed: boolean;
  isPageTool: boolean;
  /** Whether it waits while the person has the browser, and tells the model the browser's news. */
  usesBrowser: boolean;
  /** The open page that a call works on, and whether it uses what that page holds. */
  pageOf(args: Arguments): { id: string; usesContent: boolean; answersDialog: boolean } | undefined;
  placeOf(args: Arguments): Place;
  /** What a question about a call shows beside its subject. */
  questionDetails(args: Arguments): { args?: Arguments };
  label(args: Arguments, tab: Tab | undefined, locale: Locale): Localized | string;
  alternative(args: Arguments, call: RunningCall): Promise<BrowserOutput | undefined>;
  /** Rejects with a `ToolFailure` only. */
  run(args: Arguments, call: RunningCall): Promise<BrowserOutput>;
}

export function fromBrowserTool(tool: BrowserTool, isListed: boolean): RegisteredTool {
  const { name, description, input, effect, touches = {}, page, label } = tool;
  const usesContent = rulesOf(name).url === 'content';
  const fail = (error: unknown): never => {
    throw asBrowserFailure(error, name);
  };
  return {
    ...{ name, description, input, effect, touches, isListed },
    schema: schemaOf(input),
    kind: 'browser',
    identity: { tool: name },
    usesBrowser: true,
    isPageTool: page !== undefined,
    pageOf: (args) => page && { id: page.idOf(args), usesContent, answersDialog: page.whileDialog === 'answer' },
    placeOf: (args) => (page ? { lane: `page ${page.idOf(args)}` } : {}),
    questionDetails: () => ({}),
    label: (args, tab, locale) => label(withElementNames(args, tab, locale)),
    alternative: async (args, call) => tool.alternative?.(args, call.browserContext).catch(fail),
    run: (args, call) => tool.run(args, call.browserContext).catch(fail),
  };
}

/** Throws on a definition that is not valid, naming it. */
export function fromHostTool(tool: ToolDefinition): RegisteredTool {
  validate(tool);
  const { name, description, input, effect, touches = {}, module, modes, managesWorktree } = tool;
  return {
    ...{ name, description, input, effect, touches, module },
    schema: tool.inputSchema ?? schemaOf(input),
    hasOwnSchema: tool.inputSchema !== undefined,
    kind: tool.kind ?? activityKindOf(tool),
    identity: { tool: name, effect, modes, managesWorktree },
    isListed: true,
    usesBrowser: false,
    isPageTool: false,
    pageOf: () => undefined,
    placeOf: () => (effect === 'read' && !touches.commands ? {} : { lane: 'host', isEdit: effect === 'edit' }),
    questionDetails: (args) => ({ args }),
    label: (args) => tool.label?.(args) ?? name,
    alternative: async () => undefined,
    run: (args, call) => runHostCode(tool, args, call),
  };
}

function activityKindOf({ effect, touches }: ToolDefinition): ActivityKind {
  if (touches?.commands) return 'command';
  if (effect === 'edit') return 'edit';
  return effect === 'read' && touches?.paths ? 'read' : 'other';
}

const hostTool = z.looseObject({
  name: z.string().regex(/^[\w-]{1,64}$/, 'expected up to 64 letters, digits, _ or -'),
  description: z.string(),
  input: z.custom((input) => Object(input).shape !== undefined, 'expected a zod object'),
  effect: z.enum(['read', 'edit', 'change']),
  touches: z
    .partialRecord(z.enum(['paths', 'commands', 'urls', 'outbound']), z.array(z.string()).optional())
    .optional(),
  modes: z.array(z.string()).optional(),
  module: z.string().optional(),
  managesWorktree: z.boolean().optional(),
  kind: z.enum(['read', 'search', 'edit', 'command', 'browser', 'other']).optional(),
  timeoutMs: z.custom((ms) => typeof ms === 'number' && ms > 0, 'expected a number above 0').optional(),
  run: z.custom((run) => typeof run === 'function', 'expected a function'),
});

function validate(tool: ToolDefinition): void {
  const invalid = `The tool ${JSON.stringify(tool?.name)} is not valid`;
  const { error } = hostTool.safeParse(tool);
  if (error) throw new TypeError(`${invalid}:\n${z.prettifyError(error)}`);
  // A misspelt key would leave its argument unguarded.
  const stray = Object.values(tool.touches ?? {})
    .flat()
    .find((key) => key !== undefined && key !== '*' && !tool.inputSchema && !Object.hasOwn(tool.input.shape, key));
  if (stray) throw new TypeError(`${invalid}: touches names "${stray}", which is none of its arguments.`);
}
