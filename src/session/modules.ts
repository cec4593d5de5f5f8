import { z } from 'zod';
import { digest } from '../common/digest.js';
import type { StorageAdapter } from '../storage/adapter.js';
import { damaged, parseVersioned } from '../storage/errors.js';

export interface ModulesOptions {
  storage: StorageAdapter;
  workspaceRoot: string;
  /** On until the person switches them off. */
  enabled?: readonly string[];
  onChange(): void;
}

const switchList = z.array(z.tuple([z.string(), z.boolean()]));

/** Named groups of tools, switched on and off for one workspace. The switches outlive the process. */
export class Modules {
  readonly #options: ModulesOptions;
  readonly #key: string;
  #switches = new Map<string, boolean>();

  private constructor(options: ModulesOptions) {
    this.#options = options;
    this.#key = `modules/${digest(options.workspaceRoot)}`;
  }

  /** @internal */
  static async load(options: ModulesOptions): Promise<Modules> {
    const modules = new Modules(options);
    // Switches that cannot be read must not stop a session. Changing one reports the fault.
    modules.#switches = await options.storage
      .get(modules.#key)
      .then((text) => modules.#parse(text))
      .catch(() => new Map((options.enabled ?? []).map((name) => [name, false])));
    return modules;
  }

  /** Whether the module's tools exist now. */
  isEnabled(name: string): boolean {
    return this.#switches.get(name) ?? this.#options.enabled?.includes(name) ?? false;
  }

  /** The names of the enabled modules. */
  list(): string[] {
    const names = new Set([...(this.#options.enabled ?? []), ...this.#switches.keys()]);
    return [...names].filter((name) => this.isEnabled(name)).sort();
  }

  /** Switches a module on for this workspace. Rejects, changing nothing, if the switch cannot be stored. */
  enable(name: string): Promise<void> {
    return this.#switch(name, true);
  }

  /** Switches a module off for this workspace. Rejects, changing nothing, if the switch cannot be stored. */
  disable(name: string): Promise<void> {
    return this.#switch(name, false);
  }

  async #switch(name: string, enabled: boolean): Promise<void> {
    let switches = this.#switches;
    await this.#options.storage.update(this.#key, (text) => {
      switches = this.#parse(text).set(name, enabled);
      return JSON.stringify({ version: 1, switches: [...switches] });
    });
    this.#switches = switches;
    this.#options.onChange();
  }

  #parse(text: string | undefined): Map<string, boolean> {
    if (text === undefined) return new Map();
    const what = `The list of modules ("${this.#key}")`;
    const parsed = switchList.safeParse(parseVersioned(text, 1, what).switches);
    if (!parsed.success) throw damaged(what);
    return new Map(parsed.data);
  }
}
