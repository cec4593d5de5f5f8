import { z } from 'zod';
import type { PolicyRequest } from '../../policy/index.js';
import { rulesOf } from '../../policy/tool-rules.js';
import type { BrowserTool } from '../../tools/browser-tool.js';
import type { ActivityKind, ToolDefinition } from '../../tools/tool.js';
import { schemaOf } from './parse-arguments.js';

export type Arguments = Record<string, unknown>;

interface ToolFacts extends Pick<ToolDefinition, 'name' | 'description' | 'input' | 'effect' | 'module'> {
  schema: Record<string, unknown>;
  /** Whether the schema is another program's, which may take arguments that it does not list. */
  hasOwnSchema?: boolean;
  kind: ActivityKind;
  /** What the policy is told that the tool is. */
  policyRequest: PolicyRequest;
  touches: NonNullable<BrowserTool['touches']>;
  /** Only for a tool that works on an open page. */
  page?: { usesContent: boolean; answersDialog: boolean };
}

/** A built-in tool or a host's. Only a built-in one uses the browser, so only it waits while the person has that. */
export type RegisteredTool = ToolFacts &
  ({ isBuiltIn: true; definition: BrowserTool } | { isBuiltIn: false; definition: ToolDefinition });

/** The open page that a parsed call works on. */
export function pageIdOf(tool: RegisteredTool, args: Arguments): string | undefined {
  return tool.page && String(args.pageId);
}

export function fromBrowserTool(tool: BrowserTool): RegisteredTool {
  const { name, description, input, effect, touches = {}, page } = tool;
  return {
    ...{ name, description, input, effect, touches },
    isBuiltIn: true,
    definition: tool,
    schema: schemaOf(input),
    kind: 'browser',
    policyRequest: { tool: name },
    page: page && { usesContent: rulesOf(name).url === 'content', answersDialog: page.whileDialog === 'answer' },
  };
}

/** Throws on a definition that is not valid, naming it. */
export function fromHostTool(tool: ToolDefinition): RegisteredTool {
  validate(tool);
  const { name, description, input, effect, touches = {}, module, modes, managesWorktree } = tool;
  return {
    ...{ name, description, input, effect, touches, module },
    isBuiltIn: false,
    definition: tool,
    schema: tool.inputSchema ?? schemaOf(input),
    hasOwnSchema: tool.inputSchema !== undefined,
    kind: tool.kind ?? activityKindOf(tool),
    policyRequest: { tool: name, effect, modes, managesWorktree },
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
