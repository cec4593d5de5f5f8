import type { ToolImage, ToolResult } from '../common/result.js';
import type { BrowserSession } from '../session/browser-session.js';
import { type ObjectSchema, offeredTools, runCalls, type TurnResults } from './shared/tools.js';

const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;

/** An entry of a request's `tools`. */
interface AnthropicTool {
  name: string;
  description: string;
  input_schema: ObjectSchema;
}

/** The block that answers a `tool_use` block. */
interface ToolResultBlock {
  type: 'tool_result';
  tool_use_id: string;
  is_error: boolean;
  content: (
    | { type: 'text'; text: string }
    | {
        type: 'image';
        source: { type: 'base64'; media_type: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp'; data: string };
      }
  )[];
}

interface ToolUse {
  type: 'tool_use';
  id: string;
  name: string;
  input: unknown;
}

/** The tools that the session offers now, for the Messages API. Call it for each request. */
export function browserTools(session: BrowserSession): AnthropicTool[] {
  return offeredTools(session).map(({ name, description, inputSchema }) => ({
    name,
    description,
    input_schema: inputSchema,
  }));
}

/**
 * Runs the `tool_use` blocks in a reply's `content`. `results` is the content of the next user message, and is empty
 * when the model called nothing. `stop` says to wait for the person.
 */
export async function runToolUses(
  session: BrowserSession,
  content: readonly { type: string }[],
  options: { signal?: AbortSignal } = {},
): Promise<TurnResults<ToolResultBlock>> {
  const uses = content.filter((block): block is ToolUse => block.type === 'tool_use');
  const calls = uses.map(({ id, name, input }) => ({ id, name, args: input }));
  return runCalls(session, calls, options, (answered) => answered.map(({ id, result }) => toToolResult(id, result)));
}

/** One result as a `tool_result` block, for a loop that calls the session itself. */
export function toToolResult(toolUseId: string, { status, text, image }: ToolResult): ToolResultBlock {
  // The API refuses a whole request over one blank text block.
  const content: ToolResultBlock['content'] = text.trim() === '' ? [] : [{ type: 'text', text }];
  if (image) content.push(toImageBlock(image));
  return { type: 'tool_result', tool_use_id: toolUseId, is_error: status !== 'ok', content };
}

/** A host's own tool may return a kind of image that the API would refuse. */
function toImageBlock({ data, mediaType }: ToolImage): ToolResultBlock['content'][number] {
  const accepted = IMAGE_TYPES.find((type) => type === mediaType);
  if (!accepted) return { type: 'text', text: `The image was left out: the API does not take ${mediaType}.` };
  return { type: 'image', source: { type: 'base64', media_type: accepted, data } };
}
