import { realpath, stat } from 'node:fs/promises';
import { z } from 'zod';
import { type BrowserOptions, browserOptionsSchema } from '../browser/launch/options.js';
import type { Limits } from '../browser/tab/environment.js';
import type { Locale } from '../common/result.js';
import { ignore } from '../common/waiting.js';
import type { PolicyEngine, PolicyOptions } from '../policy/index.js';
import type { Secret } from '../policy/secrets.js';
import { exactly, validate } from '../policy/validation.js';
import type { PreviewOptions } from '../preview/types.js';
import type { StorageAdapter } from '../storage/adapter.js';
import type { DataStorage } from '../storage/scope.js';
import type { ToolDefinition, ToolSource } from '../tools/tool.js';
import type { VerifyOptions } from '../verify/types.js';
import type { ConfirmAdapter } from './approvals/approvals.js';

/** What `BrowserSession.launch` takes. Every option is optional. */
export interface SessionOptions {
  workspace?: {
    /** The project's folder; the current one by default. Previews, uploads and file tools stay inside it. */
    root?: string;
    /** An untrusted workspace runs no script and keeps no site data. True by default. */
    trusted?: boolean;
    /** A remote workspace keeps site data of its own by default. */
    remote?: boolean;
  };
  /** An engine, which the host can update and share among sessions, or the options for a new one. */
  policy?: PolicyEngine | PolicyOptions;
  /** Puts questions to the person. Without it, a call that needs approval is declined. */
  confirm?: ConfirmAdapter;
  /** Keeps grants and site data. By default, files in the user's data folder. */
  storage?: StorageAdapter;
  dataStorage?: DataStorage;
  browser?: BrowserOptions;
  /** Values that the agent can enter by name, on their domains, without seeing them. */
  secrets?: Record<string, Secret>;
  limits?: Partial<Limits>;
  /** The host's own tools. */
  tools?: readonly (ToolDefinition | ToolSource)[];
  /** Names of tools to leave out, to save a model's context. */
  excludeTools?: readonly string[];
  /** The modules that are on until the person switches them off. */
  modules?: readonly string[];
  preview?: PreviewOptions;
  verify?: VerifyOptions;
  /** Where downloads are saved; `.tabwarden/downloads` in the workspace by default. */
  downloadsDir?: string;
  /** The language of labels and questions; `en` by default. */
  locale?: Locale;
  /** Ends each pageId, so that it names its session too. @internal */
  pageIdSuffix?: string;
}

const atLeast = (least: number): z.ZodOptional<z.ZodType<number>> =>
  z
    .custom<number>((value) => typeof value === 'number' && value >= least, `expected a number, ${least} or more`)
    .optional();
const having = (methods: string[], what: string): z.ZodType =>
  z.custom((value) => methods.every((name) => typeof Object(value)[name] === 'function'), `expected ${what}`);

const schema = exactly({
  workspace: exactly({
    root: z.string().optional(),
    trusted: z.boolean().optional(),
    remote: z.boolean().optional(),
  }).optional(),
  policy: z.unknown().optional(),
  confirm: having(['call'], 'a function').optional(),
  storage: having(['get', 'update'], 'a StorageAdapter, such as fileStorage() or memoryStorage()').optional(),
  dataStorage: z.unknown().optional(),
  browser: browserOptionsSchema.optional(),
  secrets: z.unknown().optional(),
  limits: exactly({
    resultChars: atLeast(200),
    resultTokens: atLeast(500),
    actionTimeoutMs: atLeast(1),
    settleMs: atLeast(0),
    navigationTimeoutMs: atLeast(1),
    openPages: atLeast(1),
    downloadBytes: atLeast(0),
    argumentChars: atLeast(1),
  }).optional(),
  tools: z.array(z.unknown()).optional(),
  excludeTools: z.array(z.string()).optional(),
  modules: z.array(z.string()).optional(),
  preview: z.unknown().optional(),
  verify: exactly({
    reset: z.string().min(1).optional(),
    sendSignIn: z.boolean().optional(),
    afterSave: z.boolean().optional(),
    maxRoutes: atLeast(1),
  }).optional(),
  pageIdSuffix: z.string().optional(),
  downloadsDir: z.string().optional(),
  locale: z.enum(['en', 'ru']).optional(),
});

/** Throws on a bad option, naming it. Those that a part of the session checks for itself are left to that part. */
export function checkOptions(options: SessionOptions): void {
  validate(schema, options, 'session options');
}

export function resolveLimits({ actionTimeoutMs = 5000, ...given }: Partial<Limits> = {}): Limits {
  return {
    resultChars: given.resultChars ?? 60_000,
    resultTokens: given.resultTokens,
    actionTimeoutMs,
    settleMs: given.settleMs ?? 3000,
    navigationTimeoutMs: given.navigationTimeoutMs ?? actionTimeoutMs * 3,
    openPages: given.openPages ?? 50,
    downloadBytes: given.downloadBytes ?? 2 ** 30,
    argumentChars: given.argumentChars ?? 5_000_000,
  };
}

export async function resolveRoot(root = '.'): Promise<string> {
  if ((await stat(root).catch(ignore))?.isDirectory()) return realpath(root);
  throw new Error(`workspace.root ${JSON.stringify(root)} is not a folder. Give the folder of the project.`);
}
