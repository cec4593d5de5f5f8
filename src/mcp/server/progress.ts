import type { ServerContext } from '@modelcontextprotocol/server';
import { ignore } from '../../common/waiting.js';

/** Clients give up on a silent call after about a minute, and a person or a dev server can take longer. */
const HEARTBEAT_MS = 10_000;

export interface Progress {
  report(message: string): void;
  end(): void;
}

/** Progress notifications for one request, if its client asked for them. */
export function startProgress({ mcpReq }: ServerContext): Progress {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return { report: ignore, end: ignore };
  let progress = 0;
  const report = (message: string): void => {
    const params = { progressToken, progress: ++progress, message };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(ignore);
  };
  const heartbeat = setInterval(report, HEARTBEAT_MS, 'Still working');
  return { report, end: () => clearInterval(heartbeat) };
}
