import { createHash } from 'node:crypto';
import { digest } from '../../common/digest.js';
import { isRecord } from '../../common/is-record.js';
import { localized } from '../../common/locales/index.js';
import { escapeInvisible } from '../../common/text.js';
import type { ToolHost } from '../../tools/tool.js';
import type { ServerTool } from './server.js';

const LATER_FORMAT = /^(?!1:)\d+:/;

/** The person's approval of one server's tools in one workspace. */
export class Approval {
  readonly #server: string;
  readonly #host: ToolHost;
  readonly #key: string;

  constructor(server: string, host: ToolHost) {
    this.#server = server;
    this.#host = host;
    this.#key = `mcp/${digest(`${server} ${host.workspace.root}`)}`;
  }

  /** Whether these tools are approved, asking unless they were before. With a broken store, an approval lasts the session. */
  async obtain(tools: ServerTool[]): Promise<boolean> {
    const name = this.#server;
    const { storage, confirm, reportError } = this.#host;
    const approval = `1:${fingerprint(tools)}`;
    const stored = await storage.get(this.#key).catch(reportError);
    if (stored === approval) return true;
    const approved = await confirm(name, {
      title: localized('Use MCP Server?'),
      message: stored
        ? localized('The tools of "{0}" have changed.', name)
        : localized('"{0}" offers these tools.', name),
      detail: escapeInvisible(tools.map(describe).join('\n\n')),
    });
    // An approval in a later format is left for the release that wrote it.
    const replace = (old = ''): string => (LATER_FORMAT.test(old) ? old : approval);
    if (approved) await storage.update(this.#key, replace).catch(reportError);
    return approved;
  }

  forget(): Promise<void> {
    return this.#host.storage.update(this.#key, () => undefined);
  }
}

/** All that the model reads of a tool, so that nothing reaches it that the person could not see. */
function describe({ name, description, inputSchema, annotations }: ServerTool): string {
  const effect = annotations?.readOnlyHint ? 'reads; will not ask' : 'changes things';
  return `${name} (${effect}): ${description ?? ''}\n${JSON.stringify(inputSchema)}`;
}

export function fingerprint(tools: ServerTool[]): string {
  const sortKeys = (_: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return createHash('sha256').update(JSON.stringify(tools, sortKeys)).digest('hex');
}
