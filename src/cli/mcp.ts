import type { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import type { BrowserOptions } from '../browser/launch/options.js';
import { messageOf } from '../common/failure.js';
import { deferred } from '../common/waiting.js';
import type { BrowserSession, ConfirmRequest } from '../index.js';
import { askMcpClient } from '../mcp/server/questions.js';
import { type Served, SessionServer } from '../mcp/server/server.js';
import { endpointOf } from '../policy/domains.js';
import { browserOptions } from './browser-flags.js';
import { UsageError, type Values } from './flags.js';
import type { MCP_FLAGS } from './session-flags.js';
import { launchFromFlags } from './session-from-flags.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const DEFAULT_PORT = 8931;

/** Serves until the client goes or a signal comes. Stdout may carry the protocol, so all else goes to stderr. */
export async function mcp(flags: Values<typeof MCP_FLAGS>): Promise<number> {
  if (flags.port !== undefined && !flags.http) throw new UsageError('--port goes with --http.');
  const browser = browserOptions(flags);
  const launch = async (options: BrowserOptions, pageIdSuffix?: string): Promise<BrowserSession> => {
    const session = await launchFromFlags(flags, {
      browser: options,
      confirm: askMcpClient,
      pageIdSuffix,
      isOneOfMany: flags.http,
    });
    session.on('error', report);
    return session;
  };
  const session = await launch(browser);
  if (flags.http) {
    // That session has shown that the flags are sound, and tells which tools there are. Each client gets its own.
    await session.close();
    const { serveHttp } = await import('./mcp-http.js');
    const close = await serveHttp({
      port: parsePort(flags.port),
      browser,
      template: session,
      launch,
      serve,
      onError: report,
    });
    await new Promise((resolve) => SIGNALS.map((signal) => process.once(signal, resolve)));
    await close();
    return 0;
  }

  const transport = new ClosingTransport();
  const server = serveStdio(() => serve(session), { transport, onerror: report });
  for (const signal of SIGNALS) process.once(signal, () => server.close());
  if (process.stdin.isTTY) console.error('tabwarden: waiting for an MCP client on stdin. Ctrl+C ends it.');
  await transport.closed.promise;
  await session.close();
  return 0;
}

function serve(session: Served): Server {
  return new SessionServer(session, { howToAllow });
}

function report(error: unknown): void {
  console.error(`tabwarden: ${messageOf(error)}`);
}

function parsePort(text: string | undefined): number {
  if (text === undefined) return DEFAULT_PORT;
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new UsageError(`--port is ${JSON.stringify(text)}. Give a number up to 65535, or 0 for any free port.`);
}

function howToAllow({ tool, url, canRemember }: ConfirmRequest): string {
  if (!canRemember) return 'Only a person can answer this question, so it needs a client that has elicitation.';
  const host = url === undefined ? undefined : endpointOf(url)?.host;
  const flags = `${host ? `"--allow ${tool}@${host}" (this site), ` : ''}"--allow ${tool}" or "--allow-everything"`;
  return `Tell the user to add ${flags} to the arguments of "tabwarden mcp".`;
}

/** `serveStdio` takes the transport's `onclose` for itself, and does not say when the connection ends. */
class ClosingTransport extends StdioServerTransport {
  readonly closed = deferred();

  override async close(): Promise<void> {
    await super.close().finally(this.closed.resolve);
  }
}
