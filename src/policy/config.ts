import { z } from 'zod';
import { isRecord } from '../common/is-record.js';
import { parseCommandPattern } from './commands/pattern.js';
import { domainPattern, exactly, validate } from './validation.js';

/** The chat mode, which sets the kinds of tool that the agent has. */
export type Mode = 'agent' | 'builder' | 'learn' | 'ask' | 'plan';

/** `off` has no browser or preview, `view` looks without touching, `act` does both. */
export type BrowserAccess = 'off' | 'view' | 'act';

/** A policy's settings. Whatever is left out keeps its default or, in `update`, its present value. */
export interface PolicyOptions {
  /** `agent` by default. */
  mode?: Mode;
  /** `act` by default. */
  browserAccess?: BrowserAccess;
  /** Answers every question with yes. It lifts no denial. */
  allowEverything?: boolean;
  network?: {
    /** Whether the lists apply. Until it is set, they do whenever one has an entry. */
    filter?: boolean;
    allowedDomains?: readonly string[];
    /** Beats `allowedDomains`. */
    deniedDomains?: readonly string[];
  };
  /** `allow` opens password and card fields to the agent, for test apps. */
  sensitiveFields?: 'protect' | 'allow';
  /** Where the agent may see bodies, headers and log lines: `local` (previews and loopback; the default), `all` or `off`. */
  inspect?: 'local' | 'all' | 'off';
  /** Where `set_conditions` works: `local` (previews and loopback; the default) or `all`. */
  conditions?: 'local' | 'all';
  commands?: {
    /** These run unasked. */
    allowed?: readonly string[];
    /** These never run. */
    denied?: readonly string[];
  };
  files?: {
    /** Globs of files that are never read, served or uploaded, on top of the built-in ones. */
    protected?: readonly string[];
    /** Globs of files that the built-in list should leave open, such as `.env.example`. `protected` beats it. */
    exempt?: readonly string[];
    /** Ask before each file edit. */
    confirmEdits?: boolean;
  };
}

/** The settings in force, with every default filled in and domains in their normal spelling. */
export type PolicyConfig = { readonly [Key in keyof PolicyOptions]-?: Readonly<Required<PolicyOptions[Key] & {}>> };

export const DEFAULT_CONFIG: PolicyConfig = {
  mode: 'agent',
  browserAccess: 'act',
  allowEverything: false,
  network: { filter: false, allowedDomains: [], deniedDomains: [] },
  sensitiveFields: 'protect',
  inspect: 'local',
  conditions: 'local',
  commands: { allowed: [], denied: [] },
  files: { protected: [], exempt: [], confirmEdits: false },
};

const commandEntry = z.string().superRefine((entry, context) => {
  const advice = 'write its leading words, such as "git push", or a glob, such as "npm run *"';
  if (!parseCommandPattern(entry)) context.addIssue(`${JSON.stringify(entry)} is not a command; ${advice}`);
});

const fileGlob = z
  .string()
  .regex(/[^\s./\\]/, 'a glob must name a file or folder')
  .regex(/^(?!\s*!)/, 'a glob cannot start with "!": list exceptions in files.exempt');

const optionsSchema = exactly({
  mode: z.enum(['agent', 'builder', 'learn', 'ask', 'plan']),
  browserAccess: z.enum(['off', 'view', 'act']),
  allowEverything: z.boolean(),
  network: exactly({
    filter: z.boolean(),
    allowedDomains: z.array(domainPattern),
    deniedDomains: z.array(domainPattern),
  }).partial(),
  sensitiveFields: z.enum(['protect', 'allow']),
  inspect: z.enum(['local', 'all', 'off']),
  conditions: z.enum(['local', 'all']),
  commands: exactly({ allowed: z.array(commandEntry), denied: z.array(commandEntry) }).partial(),
  files: exactly({ protected: z.array(fileGlob), exempt: z.array(fileGlob), confirmEdits: z.boolean() }).partial(),
}).partial();

/** A frozen copy of `base` under `changes`. Groups are merged; lists are replaced. */
function overlay<T extends object>(base: T, changes: object | undefined): T {
  const entries = Object.entries(base).map(([key, value]: [string, unknown]) => {
    const changed: unknown = changes && Reflect.get(changes, key);
    return [key, isRecord(value) ? overlay(value, changed as object | undefined) : Object.freeze(changed ?? value)];
  });
  return Object.freeze(Object.fromEntries(entries));
}

/** `earlierFilter` is what `network.filter` was last set to, if it ever was. */
export function applyOptions(base: PolicyConfig, options: PolicyOptions, earlierFilter?: boolean): PolicyConfig {
  const config = overlay(base, validate(optionsSchema, options, 'policy'));
  const filter = options.network?.filter ?? earlierFilter ?? hasDomains(config.network);
  return overlay(config, { network: { filter } });
}

export function hasDomains({ allowedDomains, deniedDomains }: Omit<PolicyConfig['network'], 'filter'>): boolean {
  return allowedDomains.length + deniedDomains.length > 0;
}
