import { type ToolContext, ToolFailure } from 'tabwarden';
import type { z } from 'zod';

/** An HTTP service that the user has configured. */
export interface Endpoint {
  url: string;
  /** Sent as a bearer token. The model never sees it. */
  apiKey?: string;
}

const DEADLINE_MS = 120_000;

/** Fetches JSON of a known shape, under the session's domain rules. A `body` makes the request a POST. */
export async function fetchJson<T>(
  { url, apiKey, body }: Endpoint & { body?: object },
  shape: z.ZodType<T>,
  context: ToolContext,
): Promise<T> {
  const { effect, reason } = context.policy.decideHost(url);
  if (effect === 'deny') throw new ToolFailure('denied_domain', reason, { status: 'denied_by_policy' });
  const advice = 'Ask the user to check its address and key.';
  const response = await fetch(url, {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    body: body && JSON.stringify(body),
    // A redirect could lead to a host that the rules deny.
    redirect: 'manual',
    signal: AbortSignal.any([context.signal, AbortSignal.timeout(DEADLINE_MS)]),
  }).catch((cause: unknown) => {
    context.signal.throwIfAborted();
    throw new ToolFailure('endpoint_failed', `The service did not answer. ${advice}`, { cause });
  });
  const answer = shape.safeParse(await response.json().catch(() => undefined));
  if (response.ok && answer.success) return answer.data;
  const problem = response.ok ? 'in an unknown format' : `with HTTP ${response.status}`;
  throw new ToolFailure('endpoint_failed', `The service answered ${problem}. ${advice}`);
}
