import {
  type AgentInputItem,
  type FunctionToolResult,
  type ModelInputData,
  type Tool,
  type ToolOutputImage,
  type ToolOutputText,
  type ToolsToFinalOutputResult,
  tool,
  type UserMessageItem,
} from '@openai/agents';
import type { ToolResult } from '../common/result.js';
import type { BrowserSession } from '../session/browser-session.js';
import { dataUrl, imageCaption, isOffered, offeredTools } from './shared/tools.js';

export { browserComputer } from './native/agents-computer.js';

type Output = (ToolOutputText | ToolOutputImage)[];
type NonStrictSchema = { type: 'object'; properties: Record<string, never>; required: []; additionalProperties: true };

/** An output holds only what the model reads, so the rest of its result is kept beside it. */
const results = new WeakMap<object, ToolResult>();

/** The tools that the session offers now, for an `Agent`. One that the policy later withdraws is no longer listed. */
export function browserTools<Context = unknown>(session: BrowserSession): Tool<Context>[] {
  return offeredTools(session).map(({ name, description, inputSchema }) =>
    tool<NonStrictSchema, Context, Output>({
      name,
      description,
      parameters: inputSchema as NonStrictSchema,
      strict: false,
      isEnabled: () => isOffered(session, name),
      execute: async (args, _context, details) => toOutput(await session.call(name, args, { signal: details?.signal })),
    }),
  );
}

/**
 * A `toolUseBehavior` that ends the run when a result has `stop`, as it does after the person says no. The result's
 * text becomes the final output.
 */
export function stopWhenRequested(_context: unknown, toolResults: FunctionToolResult[]): ToolsToFinalOutputResult {
  const stopping = toolResults
    .map((item) => (item.type === 'function_output' ? results.get(item.output as object) : undefined))
    .find((result) => result?.stop);
  if (!stopping) return { isFinalOutput: false, isInterrupted: undefined };
  return { isFinalOutput: true, isInterrupted: undefined, finalOutput: stopping.text };
}

/**
 * A `callModelInputFilter` for a model on the Chat Completions API, which would never see a tool's image. It moves
 * each into a user message after that turn's results.
 */
export function liftImages({ modelData }: { modelData: ModelInputData }): ModelInputData {
  const input: AgentInputItem[] = [];
  let images: Exclude<UserMessageItem['content'], string> = [];
  for (const [index, item] of modelData.input.entries()) {
    if (item.type === 'function_call_result' && Array.isArray(item.output)) {
      input.push({ ...item, output: item.output.filter(({ type }) => type !== 'input_image') });
      for (const part of item.output) {
        if (part.type === 'input_image') images.push({ type: 'input_text', text: imageCaption(item.callId) }, part);
      }
    } else input.push(item);
    // Nothing may come between the answers to one turn's calls.
    if (images.length > 0 && modelData.input[index + 1]?.type !== 'function_call_result') {
      input.push({ role: 'user', content: images });
      images = [];
    }
  }
  return { ...modelData, input };
}

function toOutput(result: ToolResult): Output {
  const output: Output = [{ type: 'text', text: result.text }];
  if (result.image) output.push({ type: 'image', image: dataUrl(result.image) });
  results.set(output, result);
  return output;
}
