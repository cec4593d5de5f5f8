import type { ToolResult } from '../common/result.js';
import type { BrowserSession } from '../session/browser-session.js';
import {
  type AnsweredCall,
  dataUrl,
  imageParts,
  type ObjectSchema,
  offeredTools,
  runCalls,
  type TurnResults,
} from './shared/tools.js';

export { runComputerCalls } from './native/responses-computer.js';

/** A function, as both of OpenAI's APIs describe it. */
interface OpenAiFunction {
  name: string;
  description: string;
  parameters: ObjectSchema;
  strict: false;
}

/** The Responses item that answers a `function_call`. */
interface FunctionCallOutput {
  type: 'function_call_output';
  call_id: string;
  output: string | ({ type: 'input_text'; text: string } | { type: 'input_image'; image_url: string })[];
}

/** A Chat Completions message that carries a result. */
type ChatResultMessage =
  | { role: 'tool'; tool_call_id: string; content: string }
  | { role: 'user'; content: ({ type: 'text'; text: string } | { type: 'image_url'; image_url: { url: string } })[] };

interface FunctionCall {
  type: 'function_call';
  call_id: string;
  name: string;
  arguments: string;
}

/** The tools that the session offers now, for the Responses API. Call it for each request. */
export function responsesTools(session: BrowserSession): (OpenAiFunction & { type: 'function' })[] {
  return functionsOf(session).map((definition) => ({ type: 'function', ...definition }));
}

/**
 * Runs the `function_call` items in a response's `output`. `results` goes into the next request's `input`, and is
 * empty when the model called nothing. `stop` says to wait for the person.
 */
export async function runResponsesCalls(
  session: BrowserSession,
  output: readonly { type: string }[],
  options: { signal?: AbortSignal } = {},
): Promise<TurnResults<FunctionCallOutput>> {
  const calls = output
    .filter((item): item is FunctionCall => item.type === 'function_call')
    .map(({ call_id: id, name, arguments: args }) => ({ id, name, args }));
  return runCalls(session, calls, options, (answered) =>
    answered.map(({ id, result }) => toFunctionCallOutput(id, result)),
  );
}

/** One result as a Responses item, for a loop that calls the session itself. */
export function toFunctionCallOutput(callId: string, { text, image }: ToolResult): FunctionCallOutput {
  const output: FunctionCallOutput['output'] = image
    ? [
        { type: 'input_text', text },
        { type: 'input_image', image_url: dataUrl(image) },
      ]
    : text;
  return { type: 'function_call_output', call_id: callId, output };
}

/** The tools that the session offers now, for the Chat Completions API. Call it for each request. */
export function chatTools(session: BrowserSession): { type: 'function'; function: OpenAiFunction }[] {
  return functionsOf(session).map((definition) => ({ type: 'function', function: definition }));
}

/**
 * Runs the function calls of an assistant's message. `results` goes after that message, and is empty when the model
 * called nothing. `stop` says to wait for the person.
 */
export async function runChatCalls(
  session: BrowserSession,
  message: { tool_calls?: readonly { id: string; function?: { name: string; arguments: string } }[] | null },
  options: { signal?: AbortSignal } = {},
): Promise<TurnResults<ChatResultMessage>> {
  const calls = (message.tool_calls ?? []).flatMap(({ id, function: call }) =>
    call ? { id, name: call.name, args: call.arguments } : [],
  );
  return runCalls(session, calls, options, toChatMessages);
}

/**
 * One turn's results as Chat Completions messages, for a loop that calls the session itself. A tool message cannot
 * hold an image, and nothing may come between tool messages, so the images follow in a user message.
 */
export function toChatMessages(answered: readonly AnsweredCall[]): ChatResultMessage[] {
  const messages = answered.map(
    ({ id, result }): ChatResultMessage => ({ role: 'tool', tool_call_id: id, content: result.text }),
  );
  const images = answered.flatMap(({ id, result }) => (result.image ? imageParts(id, result.image) : []));
  return images.length > 0 ? [...messages, { role: 'user', content: images }] : messages;
}

function functionsOf(session: BrowserSession): OpenAiFunction[] {
  return offeredTools(session).map(({ name, description, inputSchema }) => ({
    name,
    description,
    parameters: inputSchema,
    strict: false,
  }));
}
