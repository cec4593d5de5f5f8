import {
  BetaAbstractBrowserToolset20260801,
  type BetaBrowserMemberResult,
  type BetaBrowserToolsetOptions,
  type BetaToolsetCallContext,
  ToolError,
} from '@anthropic-ai/sdk/helpers/beta/toolsets';
import type { BetaBrowserMemberInput, BetaBrowserToolsetConfigs } from '@anthropic-ai/sdk/resources/beta';
import type { BrowserSession } from '../session/browser-session.js';
import { instructions } from '../session/instructions.js';
import { allows } from './native/native-browser.js';
import { ToolsetDriver } from './native/toolset-driver.js';
import { MEMBERS, type MemberName, runMember } from './native/toolset-members.js';

/** `configs` can turn members off, but cannot turn on one that the policy forbids. */
type BrowserToolsetOptions = Pick<BetaBrowserToolsetOptions, 'configs' | 'toolConfigs'>;

/**
 * The session as Anthropic's browser toolset, for the `tools` of the SDK's tool runner. The members that the policy
 * forbids when it is made are off. Closing it leaves the session open.
 */
export class BrowserToolset extends BetaAbstractBrowserToolset20260801 {
  /** Rules for the system prompt. Those of `session.instructions()` speak of other tools. */
  readonly instructions: string = instructions([]);
  readonly #driver: ToolsetDriver;

  constructor(session: BrowserSession, { configs = {}, toolConfigs }: BrowserToolsetOptions = {}) {
    const driver = new ToolsetDriver(session);
    super({
      configs: allowedConfigs(session, configs),
      toolConfigs,
      browserState: () => driver.takeState(),
      // The session asks the person and applies the file rules, as it does for every call.
      confirm: () => true,
      filePolicy: {
        resolveUploadPaths: (_context, paths) => paths,
        resolveUploadDocuments(): never {
          throw new ToolError('Only files in the workspace can be uploaded. Give paths.');
        },
        isPathVisible: () => true,
      },
    });
    this.#driver = driver;
  }

  /** Whether the last call had `stop`, as it does after the person declines. The loop should then wait for them. */
  get stopRequested(): boolean {
    return this.#driver.stopRequested;
  }

  /** Runs one member. Override it to act before or after each. */
  protected override execute(
    { signal }: BetaToolsetCallContext,
    name: MemberName,
    input: BetaBrowserMemberInput,
  ): Promise<BetaBrowserMemberResult> {
    const pageId = ('tab_id' in input && input.tab_id) || undefined;
    return runMember(name, input, this.#driver, { pageId, signal: signal ?? undefined });
  }
}

function allowedConfigs(session: BrowserSession, configs: BetaBrowserToolsetConfigs): BetaBrowserToolsetConfigs {
  const entries = Object.entries(MEMBERS).map(([name, { tool }]) => {
    const config = configs[name as MemberName];
    return [name, { ...config, enabled: allows(session, tool) && config?.enabled !== false }];
  });
  return Object.fromEntries(entries);
}
