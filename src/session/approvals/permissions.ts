import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { z } from 'zod';
import { digest } from '../../common/digest.js';
import { ignore } from '../../common/waiting.js';
import { endpointOf, parseDomainPattern } from '../../policy/domains.js';
import { domainPattern, exactly, validate } from '../../policy/validation.js';
import type { StorageAdapter } from '../../storage/adapter.js';
import { damaged, parseVersioned } from '../../storage/errors.js';

/** How long an approval is remembered: until the session closes, for this workspace, or for every workspace. */
export type GrantScope = 'session' | 'workspace' | 'global';

/** A remembered yes. It removes a question and never lifts a denial. */
export interface Grant {
  id: string;
  tool: string;
  scope: GrantScope;
  /** A domain pattern. Without one, the grant holds on every domain. */
  domain?: string;
  /** The one command line that is covered. Without one, every command of the tool is. */
  command?: string;
}

/** What to grant. The scope is `session` by default. */
export type GrantOptions = Omit<Grant, 'id' | 'scope'> & { scope?: GrantScope };

type StoredGrant = Omit<Grant, 'scope'>;
type StoredScope = Exclude<GrantScope, 'session'>;

const FORMAT_VERSION = 1;
const STORED_SCOPES = ['workspace', 'global'] as const;

const limits = { tool: z.string().min(1), domain: domainPattern.optional(), command: z.string().min(1).optional() };
const optionsSchema = exactly({ ...limits, scope: z.enum(['session', ...STORED_SCOPES]).default('session') });
// Strict, because a key that is not understood could be a limit, and ignoring it would widen the grant.
const storedSchema = z.array(z.strictObject({ id: z.string(), ...limits }));

function decode(text: string | undefined, key: string): StoredGrant[] {
  if (text === undefined) return [];
  const what = `The list of permissions stored as "${key}"`;
  const grants = storedSchema.safeParse(parseVersioned(text, FORMAT_VERSION, what).grants);
  if (!grants.success) throw damaged(what);
  return grants.data;
}

/** The person's remembered answers. Stored ones are read afresh each time, so other processes see a revocation. */
export class Permissions {
  readonly #storage: StorageAdapter;
  readonly #keys: Record<StoredScope, string>;
  readonly #onError: (error: unknown) => void;
  #ofSession: StoredGrant[] = [];

  /** @internal */
  constructor(options: { storage: StorageAdapter; workspaceRoot: string; onError(error: unknown): void }) {
    const workspace = digest(resolve(options.workspaceRoot));
    this.#storage = options.storage;
    this.#keys = { global: 'permissions.global', workspace: `permissions.workspace.${workspace}` };
    this.#onError = options.onError;
  }

  /** Every grant that holds here. A store that cannot be read gives none, and the session's `error` event says why. */
  async list(): Promise<Grant[]> {
    const stored = await Promise.all(STORED_SCOPES.map((scope) => this.#read(scope)));
    return [...this.#ofSession.map((grant): Grant => ({ ...grant, scope: 'session' })), ...stored.flat()];
  }

  /** Remembers an approval. Granting the same thing twice gives the same grant. */
  async grant(options: GrantOptions): Promise<Grant> {
    const { scope, ...wanted } = validate(optionsSchema, options, 'grant');
    const fresh: StoredGrant = { id: randomUUID(), ...wanted };
    let granted = fresh;
    await this.#change(scope, (grants) => {
      const same = grants.find(
        ({ tool, domain, command }) => tool === fresh.tool && domain === fresh.domain && command === fresh.command,
      );
      granted = same ?? fresh;
      return same ? grants : [...grants, fresh];
    });
    return { ...granted, scope };
  }

  /** Forgets a grant, and tells whether there was one with this id. */
  async revoke(id: string): Promise<boolean> {
    const without = (grants: StoredGrant[]): StoredGrant[] => grants.filter((grant) => grant.id !== id);
    const scope = this.#ofSession.some((grant) => grant.id === id)
      ? 'session'
      : (await this.list()).find((grant) => grant.id === id)?.scope;
    if (scope) await this.#change(scope, without);
    return scope !== undefined;
  }

  /** @internal */
  async covers(call: { tool: string; url?: string; command?: string }): Promise<boolean> {
    const endpoint = call.url === undefined ? undefined : endpointOf(call.url);
    const fits = ({ tool, domain, command }: StoredGrant): boolean =>
      tool === call.tool &&
      (command === undefined || command.trim() === call.command?.trim()) &&
      (domain === undefined || (endpoint !== undefined && parseDomainPattern(domain).matches(endpoint)));
    return this.#ofSession.some(fits) || (await this.list()).some(fits);
  }

  /** Keeps the person's answer. If the store refuses it, it still holds for this session. @internal */
  async remember(options: GrantOptions): Promise<void> {
    await this.grant(options)
      .catch((error: unknown) => {
        this.#onError(error);
        return this.grant({ ...options, scope: 'session' });
      })
      .catch(ignore);
  }

  async #read(scope: StoredScope): Promise<Grant[]> {
    const key = this.#keys[scope];
    try {
      return decode(await this.#storage.get(key), key).map((grant) => ({ ...grant, scope }));
    } catch (error) {
      this.#onError(error);
      return [];
    }
  }

  async #change(scope: GrantScope, change: (grants: StoredGrant[]) => StoredGrant[]): Promise<void> {
    if (scope === 'session') {
      this.#ofSession = change(this.#ofSession);
      return;
    }
    const key = this.#keys[scope];
    await this.#storage.update(key, (text) => {
      const grants = change(decode(text, key));
      return grants.length === 0 ? undefined : JSON.stringify({ version: FORMAT_VERSION, grants }, null, 2);
    });
  }
}
