import { AsyncLocalStorage } from 'node:async_hooks';
import type { ServerContext } from '@modelcontextprotocol/server';
import type { ToolResult } from '../../common/result.js';
import { MAX_TIMER_MS } from '../../common/waiting.js';
import type { ConfirmAdapter, ConfirmAnswer, ConfirmRequest } from '../../session/approvals/approvals.js';
import { toAnswer, toForm } from './form.js';

/** How the person can allow a call without being asked. */
export type Advice = (request: ConfirmRequest) => string;

/** A session has one `confirm` and may serve many clients: this ties a question to the request that caused it. */
const asker = new AsyncLocalStorage<ConfirmAdapter>();

/** A `confirm` adapter that puts each question, by elicitation, to the MCP client whose call raised it. */
export async function askMcpClient(request: ConfirmRequest): Promise<ConfirmAnswer> {
  const ask = asker.getStore();
  if (!ask) throw new Error('the question did not come from a call by an MCP client.');
  return ask(request);
}

/** For a client with no elicitation. What is thrown becomes the text of a `declined` result. */
export function callWithoutAsking(call: () => Promise<ToolResult>, advice: Advice): Promise<ToolResult> {
  const refuse: ConfirmAdapter = (request) => {
    throw new Error(`this MCP client cannot show a question (it has no elicitation). ${advice(request)}`);
  };
  return asker.run(refuse, call);
}

/** Up to protocol 2025-11-25, the server sends the question as a request of its own while the call waits. */
export function callAndAsk(
  call: () => Promise<ToolResult>,
  { mcpReq }: ServerContext,
  advice: Advice,
): Promise<ToolResult> {
  const ask: ConfirmAdapter = async (request) => {
    const options = { signal: request.signal, timeout: MAX_TIMER_MS, relatedRequestId: mcpReq.id };
    return toAnswer(request, await mcpReq.elicitInput(toForm(request), options));
  };
  return callAsking(ask, call, advice);
}

/** Some clients declare elicitation, and decline each form without showing it. */
export async function callAsking(
  ask: ConfirmAdapter,
  call: () => Promise<ToolResult>,
  advice: Advice,
): Promise<ToolResult> {
  let refused: ConfirmRequest | undefined;
  const noteRefusal: ConfirmAdapter = async (request) => {
    const answer = await ask(request);
    if (!answer.allow) refused = request;
    return answer;
  };
  const result = await asker.run(noteRefusal, call);
  if (result.status !== 'declined' || !refused?.canRemember) return result;
  return {
    ...result,
    text: `${result.text}\nIf the user saw no question, the client declined it for them. ${advice(refused)}`,
  };
}
