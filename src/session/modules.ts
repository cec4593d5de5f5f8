import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { StorageAdapter } from '../storage/adapter.js';

export interface ModulesOptions {
  storage: StorageAdapter;
  workspaceRoot: string;
  /** On until the person switches them off. */
  enabled?: readonly string[];
  onChange(): void;
}

const stored = z.object({ version: z.literal(1), switches: z.array(z.tuple([z.string(), z.boolean()])) });

/** Named groups of tools, switched on and off for one workspace. The switches outlive the process. */
export class Modules {
  readonly #options: ModulesOptions;
  readonly #key: string;
  #switches = new Map<string, boolean>();

  private constructor(options: ModulesOptions) {
    this.#options = options;
    this.#key = `modules/${createHash('sha256').update(options.workspaceRoot).digest('hex').slice(0, 32)}`;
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

  isEnabled(name: string): boolean {
    return this.#switches.get(name) ?? this.#options.enabled?.includes(name) ?? false;
  }

  /** The names of the enabled modules. */
  list(): string[] {
    const names = new Set([...(this.#options.enabled ?? []), ...this.#switches.keys()]);
    return [...names].filter((name) => this.isEnabled(name)).sort();
  }

  enable(name: string): Promise<void> {
    return this.#switch(name, true);
  }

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
    try {
      return new Map(text === undefined ? [] : stored.parse(JSON.parse(text)).switches);
    } catch (cause) {
      const advice = 'They were left as they are: update Tabwarden, or delete that key from the storage.';
      throw new Error(`The module switches at "${this.#key}" are damaged or of a newer format. ${advice}`, { cause });
    }
  }
}
