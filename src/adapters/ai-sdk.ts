import * as ai from 'ai';
import type { ToolImage, ToolResult } from '../common/result.js';
import type { BrowserSession } from '../session/browser-session.js';
import { conversationOf } from './shared/conversation.js';
import { asksToStop, isOffered, type OfferedTool, offeredTools } from './shared/tools.js';

type SdkTool = ai.Tool<unknown, ToolResult>;
type ModelOutput = ai.ToolResultPart['output'];
type ModelContent = Extract<ModelOutput, { type: 'content' }>['value'][number];

/**
 * The session's tools, for the `tools` setting of `generateText`, `streamText` or an agent. The object follows the
 * policy, so each step lists what is offered then. A tool's output is its `ToolResult`.
 */
export function browserTools(session: BrowserSession): Record<string, ai.Tool<unknown, ToolResult>> {
  // Version 5 calls `toModelOutput` in another way, and would fail only after the first tool had run.
  if (!('ToolLoopAgent' in ai)) throw new Error('tabwarden/ai-sdk needs version 6 or later of the "ai" package.');
  const known: Record<string, SdkTool> = {};
  const learn = (): string[] =>
    offeredTools(session).map((tool) => {
      known[tool.name] = toSdkTool(session, tool);
      return tool.name;
    });
  learn();
  // A withdrawn tool is unlisted but still found by name: its results in the history need its `toModelOutput`.
  return new Proxy(known, {
    ownKeys: learn,
    get(tools, name): unknown {
      if (typeof name === 'string' && !(name in tools) && isOffered(session, name)) learn();
      return Reflect.get(tools, name);
    },
    set(_tools, name): never {
      throw new TypeError(`Cannot set "${String(name)}". Add your own tools to a copy: { ...browserTools(session) }.`);
    },
  });
}

/** A `stopWhen` condition that ends the loop when a result has `stop`, as it does after the person says no. */
export function stopRequested({
  steps,
}: {
  steps: readonly { toolResults: readonly { output: unknown }[] }[];
}): boolean {
  return steps.at(-1)?.toolResults.some(({ output }) => asksToStop(output)) ?? false;
}

function toSdkTool(session: BrowserSession, { name, description, inputSchema }: OfferedTool): SdkTool {
  return {
    description,
    // With no `validate`, the arguments reach the session as sent. It forgives more, and explains the rest.
    inputSchema: ai.jsonSchema(inputSchema as ai.JSONSchema7),
    strict: false,
    execute(input, { abortSignal, messages = [], toolCallId }): Promise<ToolResult> {
      const conversation = conversationOf(session);
      const parts = messages.flatMap((message) => (message.role === 'tool' ? message.content : []));
      conversation.check(
        messages,
        parts.flatMap((part) => (part.type === 'tool-result' ? part.toolCallId : [])),
      );
      conversation.add(toolCallId);
      return session.call(name, input, { signal: abortSignal });
    },
    toModelOutput: ({ output }) => toModelOutput(output),
  };
}

function toModelOutput({ status, text, image }: ToolResult): ModelOutput {
  if (image) return { type: 'content', value: [{ type: 'text', text }, toImagePart(image)] };
  return { type: status === 'ok' ? 'text' : 'error-text', value: text };
}

/** Version 7, the first to export `isStepCount`, has a new form for images and logs a warning about the old one. */
function toImagePart({ data, mediaType }: ToolImage): ModelContent {
  if (!('isStepCount' in ai)) return { type: 'image-data', data, mediaType };
  return { type: 'file', data: { type: 'data', data }, mediaType } as unknown as ModelContent;
}
