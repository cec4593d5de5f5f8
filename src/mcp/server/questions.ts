import { AsyncLocalStorage } from 'node:async_hooks';
import {
  type CallToolResult,
  type InputRequiredResult,
  inputRequired,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { digest } from '../../common/digest.js';
import type { ToolResult } from '../../common/result.js';
import { MAX_TIMER_MS } from '../../common/waiting.js';
import type { ConfirmAdapter, ConfirmAnswer, ConfirmRequest } from '../../session/approvals/approvals.js';
import { toAnswer, toForm } from './form.js';
import { toCallResult } from './results.js';

export type Call = (signal: AbortSignal) => Promise<ToolResult>;

/** How the person can allow a call without being asked. */
type Advice = (request: ConfirmRequest) => string;

const POSTPONED = 'the question went to the client with another call';
const MAX_ATTEMPTS = 16;

/** A session has one `confirm` and may serve many clients: this ties a question to the request that caused it. */
const asker = new AsyncLocalStorage<ConfirmAdapter>();

/** A `confirm` adapter that puts each question, by elicitation, to the MCP client whose call raised it. */
export async function askMcpClient(request: ConfirmRequest): Promise<ConfirmAnswer> {
  const ask = asker.getStore();
  if (!ask) throw new Error('the question did not come from a call by an MCP client.');
  return ask(request);
}

/** For a client with no elicitation. What is thrown becomes the text of a `declined` result. */
export async function callWithoutAsking(
  call: Call,
  { mcpReq }: ServerContext,
  advice: Advice,
): Promise<CallToolResult> {
  const refuse: ConfirmAdapter = (request) => {
    throw new Error(`this MCP client cannot show a question (it has no elicitation). ${advice(request)}`);
  };
  return toCallResult(await asker.run(refuse, call, mcpReq.signal));
}

/** Up to protocol 2025-11-25, the server sends the question as a request of its own while the call waits. */
export async function callAndAsk(call: Call, { mcpReq }: ServerContext, advice: Advice): Promise<CallToolResult> {
  const ask: ConfirmAdapter = async (request) => {
    const options = { signal: request.signal, timeout: MAX_TIMER_MS, relatedRequestId: mcpReq.id };
    return toAnswer(request, await mcpReq.elicitInput(toForm(request), options));
  };
  return toCallResult(await callAsking(ask, call, mcpReq.signal, advice));
}

/**
 * From protocol 2026-07-28, the question is the call's result, and the client repeats the call with the answer.
 * Nothing waits in between, so a client that never comes back holds nothing up.
 */
export async function callInRounds(
  call: Call,
  context: ServerContext,
  advice: Advice,
): Promise<CallToolResult | InputRequiredResult> {
  const replies = repliesSoFar(context);
  const round = new AbortController();
  let needed: InputRequiredResult | undefined;
  const ask: ConfirmAdapter = (request) => {
    const form = toForm(request);
    // An answer holds for the very text that was shown: a diff that has since changed is asked about again.
    const key = digest(`${request.tool}\n${form.message}`);
    if (key in replies) return toAnswer(request, replies[key]);
    needed ??= inputRequired({
      inputRequests: { [key]: inputRequired.elicit(form) },
      requestState: JSON.stringify(replies),
    });
    round.abort();
    throw new Error(POSTPONED);
  };
  for (let attempt = 1; ; attempt++) {
    const result = await callAsking(ask, call, AbortSignal.any([context.mcpReq.signal, round.signal]), advice);
    if (needed) return needed;
    // Equal calls share one question. When another call took it away, this one needs its own.
    const lostQuestion = result.status === 'declined' && result.text.includes(POSTPONED);
    if (!lostQuestion || attempt === MAX_ATTEMPTS) return toCallResult(result);
  }
}

/** Some clients declare elicitation, and decline each form without showing it. */
async function callAsking(ask: ConfirmAdapter, call: Call, signal: AbortSignal, advice: Advice): Promise<ToolResult> {
  let refused: ConfirmRequest | undefined;
  const noteRefusal: ConfirmAdapter = async (request) => {
    const answer = await ask(request);
    if (!answer.allow) refused = request;
    return answer;
  };
  const result = await asker.run(noteRefusal, call, signal);
  if (result.status !== 'declined' || !refused?.canRemember) return result;
  return {
    ...result,
    text: `${result.text}\nIf the user saw no question, the client declined it for them. ${advice(refused)}`,
  };
}

/** The state needs no signature: it holds only replies, and the client may send any reply that it likes. */
function repliesSoFar({ mcpReq }: ServerContext): Record<string, unknown> {
  try {
    return { ...JSON.parse(mcpReq.requestState<string>() ?? '{}'), ...mcpReq.inputResponses };
  } catch {
    return { ...mcpReq.inputResponses };
  }
}
