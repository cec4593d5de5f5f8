import { z } from 'zod';
import { ToolFailure } from '../../common/failure.js';
import { clip } from '../../common/text.js';
import type { Decision, PolicyEngine } from '../../policy/index.js';
import type { BrowserTool } from '../../tools/browser-tool.js';
import { BROWSER_TOOLS } from '../../tools/index.js';
import type { ToolDefinition, ToolEffect } from '../../tools/tool.js';
import { schemaOf } from './parse-arguments.js';

/** A tool as a model is told of it. */
export interface ToolInfo {
  name: string;
  description: string;
  /** JSON Schema of its arguments. */
  inputSchema: Record<string, unknown>;
  effect: ToolEffect;
}

export type RegisteredTool = { schema: Record<string, unknown> } & (
  | { isBuiltIn: true; tool: BrowserTool }
  | { isBuiltIn: false; tool: ToolDefinition }
);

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
  kind: z.enum(['read', 'search', 'edit', 'command', 'browser', 'other']).optional(),
  timeoutMs: z.custom((ms) => typeof ms === 'number' && ms > 0, 'expected a number above 0').optional(),
  run: z.custom((run) => typeof run === 'function', 'expected a function'),
});

let builtIns: RegisteredTool[] | undefined;

/** Every tool of a session, and which of them are offered now. */
export class ToolRegistry {
  readonly #policy: PolicyEngine;
  readonly #isEnabled: (module: string) => boolean;
  readonly #bySource = new Map<unknown, RegisteredTool[]>();

  constructor(policy: PolicyEngine, isEnabled: (module: string) => boolean) {
    this.#policy = policy;
    this.#isEnabled = isEnabled;
    builtIns ??= Object.values<BrowserTool>(BROWSER_TOOLS).map((tool) => ({
      tool,
      isBuiltIn: true,
      schema: schemaOf(tool.input),
    }));
    this.#bySource.set(BROWSER_TOOLS, builtIns);
  }

  /** Replaces what `source` provides. A bad or repeated tool throws, and changes nothing. */
  provide(source: unknown, tools: readonly ToolDefinition[]): void {
    const others = [...this.#bySource].flatMap(([each, entries]) => (each === source ? [] : entries));
    const taken = new Set(others.map(({ tool }) => tool.name));
    const entries = tools.map((tool): RegisteredTool => {
      check(tool);
      if (taken.has(tool.name)) throw new Error(`Two tools are named ${tool.name}. Give one of them another name.`);
      taken.add(tool.name);
      return { tool, isBuiltIn: false, schema: tool.inputSchema ?? schemaOf(tool.input) };
    });
    this.#bySource.set(source, entries);
  }

  find(name: string): RegisteredTool | undefined {
    return this.#existing().find(({ tool }) => tool.name === name);
  }

  unknown(name: string): ToolFailure {
    const names = this.offered().map((tool) => tool.name);
    const valid = names.length > 0 ? `The tools are: ${names.join(', ')}.` : 'No tool is available now.';
    return new ToolFailure('unknown_tool', `There is no tool named ${JSON.stringify(clip(name, 80))}. ${valid}`, {
      status: 'invalid_call',
    });
  }

  offered(): ToolInfo[] {
    return this.#existing()
      .filter((entry) => this.availability(entry).effect !== 'deny')
      .map(({ tool: { name, description, effect }, schema }) => ({
        name,
        description,
        inputSchema: structuredClone(schema),
        effect,
      }));
  }

  /** What the policy says of the tool itself, whatever its arguments. */
  availability(entry: RegisteredTool): Decision {
    const { name, effect } = entry.tool;
    const { mode } = this.#policy.config;
    if (!entry.isBuiltIn && entry.tool.modes?.includes(mode) === false) {
      return { effect: 'deny', rule: `mode: ${mode}`, reason: `${name} is not available in ${mode} mode.` };
    }
    return this.#policy.decide({ tool: name, effect });
  }

  #existing(): RegisteredTool[] {
    return [...this.#bySource.values()]
      .flat()
      .filter((entry) => entry.isBuiltIn || entry.tool.module === undefined || this.#isEnabled(entry.tool.module));
  }
}

function check(tool: ToolDefinition): void {
  const invalid = `The tool ${JSON.stringify(tool?.name)} is not valid`;
  const { error } = hostTool.safeParse(tool);
  if (error) throw new TypeError(`${invalid}:\n${z.prettifyError(error)}`);
  // A misspelt key would leave its argument unguarded.
  const stray = Object.values(tool.touches ?? {})
    .flat()
    .find((key) => key !== undefined && key !== '*' && !tool.inputSchema && !Object.hasOwn(tool.input.shape, key));
  if (stray) throw new TypeError(`${invalid}: touches names "${stray}", which is none of its arguments.`);
}
