import { ToolFailure } from '../../common/failure.js';
import { clip } from '../../common/text.js';
import type { PolicyEngine } from '../../policy/index.js';
import type { BrowserTool } from '../../tools/browser-tool.js';
import { BROWSER_TOOLS, UNLISTED_TOOLS } from '../../tools/index.js';
import type { ToolDefinition, ToolEffect } from '../../tools/tool.js';
import { fromBrowserTool, fromHostTool, type RegisteredTool } from './registered-tool.js';

/** A tool as a model is told of it. */
export interface ToolInfo {
  name: string;
  description: string;
  /** JSON Schema of its arguments. */
  inputSchema: Record<string, unknown>;
  effect: ToolEffect;
}

export interface RegistryOptions {
  policy: PolicyEngine;
  isModuleEnabled(module: string): boolean;
  /** Names of tools that the session does not have. */
  excluded: readonly string[];
}

let builtIns: RegisteredTool[] | undefined;

/** Every tool of a session, and which of them are offered now. */
export class ToolRegistry {
  readonly #options: RegistryOptions;
  readonly #bySource = new Map<unknown, RegisteredTool[]>();

  constructor(options: RegistryOptions) {
    this.#options = options;
  }

  /** Replaces what `source` provides. A bad or repeated tool throws, and changes nothing. */
  provide(source: unknown, definitions: readonly ToolDefinition[]): void {
    const others = [...this.#bySource].flatMap(([each, tools]) => (each === source ? [] : tools));
    const taken = new Set(others.map(({ name }) => name));
    const tools = definitions.map(fromHostTool);
    for (const { name } of tools) {
      if (taken.has(name)) throw new Error(`Two tools are named ${name}. Give one of them another name.`);
      taken.add(name);
    }
    this.#bySource.set(source, tools);
  }

  /** A host's tool takes the place of a built-in one of its name, unless the caller asks for ours. */
  find(name: string, isBuiltIn = false): RegisteredTool | undefined {
    return (isBuiltIn ? this.#builtIns() : this.#listed()).find((tool) => tool.name === name);
  }

  unknown(name: string): ToolFailure {
    const names = this.offered().map((tool) => tool.name);
    const valid = names.length > 0 ? `The tools are: ${names.join(', ')}.` : 'No tool is available now.';
    return new ToolFailure('unknown_tool', `There is no tool named ${JSON.stringify(clip(name, 80))}. ${valid}`, {
      status: 'invalid_call',
    });
  }

  offered(): RegisteredTool[] {
    const { policy } = this.#options;
    return this.#listed().filter(({ policyRequest }) => policy.decide(policyRequest).effect !== 'deny');
  }

  describeOffered(): ToolInfo[] {
    return this.offered().map(({ name, description, schema, effect }) => ({
      name,
      description,
      inputSchema: structuredClone(schema),
      effect,
    }));
  }

  #builtIns(): RegisteredTool[] {
    builtIns ??= [...Object.values<BrowserTool>(BROWSER_TOOLS), ...UNLISTED_TOOLS].map(fromBrowserTool);
    return builtIns.filter(({ name }) => !this.#options.excluded.includes(name));
  }

  /** The tools that a name from a model can reach. */
  #listed(): RegisteredTool[] {
    const { isModuleEnabled, excluded } = this.#options;
    const ofHost = [...this.#bySource.values()].flat();
    const hidden = new Set([...UNLISTED_TOOLS, ...ofHost].map(({ name }) => name));
    return [
      ...this.#builtIns().filter(({ name }) => !hidden.has(name)),
      ...ofHost.filter(
        ({ name, module }) => !excluded.includes(name) && (module === undefined || isModuleEnabled(module)),
      ),
    ];
  }
}
