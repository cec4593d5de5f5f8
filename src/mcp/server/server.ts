import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  Server,
  type ServerContext,
  type Transport,
} from '@modelcontextprotocol/server';
import { offeredTools } from '../../adapters/shared/tools.js';
import { VERSION } from '../../adapters/shared/version.js';
import { ignore } from '../../common/waiting.js';
import type { ConfirmRequest } from '../../session/approvals/approvals.js';
import type { BrowserSession } from '../../session/browser-session.js';
import { startProgress } from './progress.js';
import { type Call, callAndAsk, callInRounds, callWithoutAsking } from './questions.js';
import { toMcpTool } from './results.js';

/** The options of {@link createMcpServer}. */
export interface McpServerOptions {
  /** Ends the text of a call that was declined because its client cannot ask, or may not have: how the person can allow it. */
  howToAllow?(request: ConfirmRequest): string;
}

/**
 * An MCP server for one connection, offering the session's tools. Hand it to `serveStdio` or `createMcpHandler`, or
 * `connect` it to a transport. Closing it leaves the session open.
 */
export function createMcpServer(session: BrowserSession, options: McpServerOptions = {}): Server {
  return new SessionServer(session, options);
}

/** Built on the SDK's low-level server, because `McpServer` validates arguments that the session would forgive. */
class SessionServer extends Server {
  readonly #session: BrowserSession;
  #stopListening: () => void = ignore;

  constructor(session: BrowserSession, { howToAllow = askForGrant }: McpServerOptions) {
    super(
      { name: 'tabwarden', title: 'Tabwarden', version: VERSION },
      { capabilities: { tools: { listChanged: true } }, instructions: session.instructions() },
    );
    this.#session = session;
    this.setRequestHandler('tools/list', () => ({ tools: offeredTools(session).map(toMcpTool) }));
    this.setRequestHandler('tools/call', async ({ params }, context) => {
      const progress = startProgress(context);
      const call: Call = (signal) =>
        session.call(params.name, params.arguments ?? {}, { signal, onProgress: progress.report });
      const perRequest = capabilitiesOf(context);
      try {
        if (!showsForms(perRequest ?? this.getClientCapabilities())) {
          return await callWithoutAsking(call, context, howToAllow);
        }
        return await (perRequest ? callInRounds : callAndAsk)(call, context, howToAllow);
      } finally {
        progress.end();
      }
    });
  }

  override async connect(transport: Transport): Promise<void> {
    await super.connect(transport);
    this.#stopListening = this.#session.on('tools', () => this.sendToolListChanged().catch(ignore));
  }

  protected override _onclose(): void {
    this.#stopListening();
    super._onclose();
  }
}

/** From protocol 2026-07-28, each request carries its client's capabilities. */
function capabilitiesOf({ mcpReq }: ServerContext): ClientCapabilities | undefined {
  return (mcpReq.envelope as Record<string, ClientCapabilities> | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
}

/** An `elicitation` that names no mode means forms. */
function showsForms(capabilities: ClientCapabilities | undefined): boolean {
  const modes = capabilities?.elicitation;
  return modes !== undefined && (modes.form !== undefined || modes.url === undefined);
}

function askForGrant({ tool }: ConfirmRequest): string {
  return `Tell the user that ${tool} must be allowed in the settings of this server.`;
}
