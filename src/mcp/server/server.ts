import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  Server,
  type ServerContext,
  type Transport,
} from '@modelcontextprotocol/server';
import { offeredTools } from '../../adapters/shared/tools.js';
import { VERSION } from '../../adapters/shared/version.js';
import type { ToolResult } from '../../common/result.js';
import { ignore } from '../../common/waiting.js';
import type { ConfirmRequest } from '../../session/approvals/approvals.js';
import type { BrowserSession } from '../../session/browser-session.js';
import { startProgress } from './progress.js';
import { callAndAsk, callWithoutAsking } from './questions.js';
import { toCallResult, toMcpTool } from './results.js';
import { Rounds, type ToolRequest } from './rounds.js';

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

/** What a server uses of a session. */
export interface Served extends Pick<BrowserSession, 'instructions' | 'tools' | 'call' | 'noteUndelivered'> {
  on(name: 'tools', listener: () => unknown): () => void;
}

/** Over HTTP each request has a server of its own, so a call that waits for an answer is kept by its session. */
const rounds = new WeakMap<Served, Rounds>();

function roundsOf(session: Served): Rounds {
  const found = rounds.get(session) ?? new Rounds();
  rounds.set(session, found);
  return found;
}

/** Built on the SDK's low-level server, because `McpServer` validates arguments that the session would forgive. */
export class SessionServer extends Server {
  readonly #session: Served;
  #stopListening: () => void = ignore;

  constructor(session: Served, { howToAllow = askForGrant }: McpServerOptions) {
    super(
      { name: 'tabwarden', title: 'Tabwarden', version: VERSION },
      { capabilities: { tools: { listChanged: true } }, instructions: session.instructions() },
    );
    this.#session = session;
    this.setRequestHandler('tools/list', () => ({ tools: offeredTools(session).map(toMcpTool) }));
    this.setRequestHandler('tools/call', async ({ params }, context) => {
      const progress = startProgress(context);
      const request: ToolRequest = {
        context,
        signal: whileClientWaits(context),
        onProgress: progress.report,
        run: (options) => session.call(params.name, params.arguments ?? {}, options),
        noteUndelivered: (result) => session.noteUndelivered(params.name, result),
      };
      const { signal, onProgress } = request;
      const call = (): Promise<ToolResult> => request.run({ signal, onProgress });
      const perRequest = capabilitiesOf(context);
      const canAsk = showsForms(perRequest ?? this.getClientCapabilities());
      try {
        if (canAsk && perRequest) return await roundsOf(session).answer(request, howToAllow);
        const result = await (canAsk ? callAndAsk(call, context, howToAllow) : callWithoutAsking(call, howToAllow));
        if (signal.aborted) request.noteUndelivered(result);
        return toCallResult(result);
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

/** A dropped stream cannot carry the result, unless the transport lets clients resume, which `closeSSE` shows. */
function whileClientWaits({ mcpReq, http }: ServerContext): AbortSignal {
  return http?.req && !http.closeSSE ? AbortSignal.any([mcpReq.signal, http.req.signal]) : mcpReq.signal;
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
