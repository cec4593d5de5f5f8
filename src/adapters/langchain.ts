import { type BaseMessage, type ContentBlock, HumanMessage, ToolMessage } from '@langchain/core/messages';
import { DynamicStructuredTool, type StructuredTool, type ToolRunnableConfig } from '@langchain/core/tools';
import type { AgentMiddleware } from 'langchain';
import type { ToolResult } from '../common/result.js';
import type { BrowserSession } from '../session/browser-session.js';
import { conversationOf } from './shared/conversation.js';
import { asksToStop, imageParts, isResult, type OfferedTool, offeredTools } from './shared/tools.js';

/**
 * All that `createAgent` needs: before each model call it adds the session's instructions and the tools offered
 * then, and it ends the run when a result has `stop`.
 */
export function browserMiddleware(session: BrowserSession): AgentMiddleware {
  return {
    name: 'Tabwarden',
    beforeModel: {
      canJumpTo: ['end'],
      hook: ({ messages }) => (stopRequested(messages) ? { jumpTo: 'end' } : undefined),
    },
    wrapModelCall(request, handler) {
      const results = request.messages.filter(
        (message) => ToolMessage.isInstance(message) && isResult(message.artifact),
      );
      conversationOf(session).check(
        results,
        (results as ToolMessage[]).map((message) => message.tool_call_id),
      );
      const listed = new Set(request.tools.map((tool) => tool.name));
      const tools = [...request.tools, ...browserTools(session).filter((tool) => !listed.has(tool.name))];
      const separator = request.systemMessage.text === '' ? '' : '\n\n';
      const systemMessage = request.systemMessage.concat(separator + session.instructions());
      const messages = request.model.getName() === 'ChatAnthropic' ? request.messages : liftImages(request.messages);
      return handler({ ...request, tools, systemMessage, messages });
    },
    wrapToolCall(request, handler) {
      const tool = request.tool ?? browserTools(session).find(({ name }) => name === request.toolCall.name);
      return handler({ ...request, tool });
    },
  };
}

/**
 * The tools that the session offers now, for `bindTools` or a graph of your own. A tool call is answered with a
 * `ToolMessage` whose `artifact` is the `ToolResult`, less the image.
 */
export function browserTools(session: BrowserSession): StructuredTool[] {
  return offeredTools(session).map((tool) => new SessionTool(session, tool));
}

/** Whether a tool message at the end of `messages` has `stop`, as it does after the person says no. */
export function stopRequested(messages: readonly BaseMessage[]): boolean {
  const latest = messages.slice(messages.findLastIndex((message) => !ToolMessage.isInstance(message)) + 1);
  return latest.some((message) => ToolMessage.isInstance(message) && asksToStop(message.artifact));
}

/**
 * Moves the session's images from tool messages to a user message after them. Use it on what you send to a model
 * that would get a tool's image as a wall of base64 text, as `ChatOpenAI` does. The middleware does this itself.
 */
export function liftImages(messages: readonly BaseMessage[]): BaseMessage[] {
  const lifted: BaseMessage[] = [];
  let images: ReturnType<typeof imageParts> = [];
  for (const [index, message] of messages.entries()) {
    if (ToolMessage.isInstance(message) && isResult(message.artifact) && Array.isArray(message.content)) {
      const { id, name, tool_call_id, status, artifact, text } = message;
      lifted.push(new ToolMessage({ id, name, tool_call_id, status, artifact, content: text }));
      for (const { type, data, mimeType } of message.content) {
        if (type === 'image') images.push(...imageParts(tool_call_id, { data: `${data}`, mediaType: `${mimeType}` }));
      }
    } else lifted.push(message);
    // Nothing may come between the answers to one turn's calls.
    if (images.length > 0 && !ToolMessage.isInstance(messages[index + 1])) {
      lifted.push(new HumanMessage({ content: images }));
      images = [];
    }
  }
  return lifted;
}

class SessionTool extends DynamicStructuredTool {
  constructor(session: BrowserSession, { name, description, inputSchema }: OfferedTool) {
    super({
      name,
      description,
      schema: inputSchema,
      async func(args, _run, config?: ToolRunnableConfig): Promise<ToolMessage | ToolMessage['content']> {
        const result = await session.call(name, args, { signal: config?.signal });
        const id = config?.toolCall?.id;
        if (id !== undefined) conversationOf(session).add(id);
        return id === undefined ? toContent(result) : toMessage(name, id, result);
      },
    });
  }

  /** LangChain throws on arguments that miss the schema. The session forgives more, and explains the rest. */
  override call(...args: Parameters<DynamicStructuredTool['call']>): ReturnType<DynamicStructuredTool['call']> {
    return super.call.apply(Object.create(this, { schema: { value: {} } }), args);
  }
}

function toMessage(name: string, id: string, result: ToolResult): ToolMessage {
  const { image: _alreadyInContent, ...artifact } = result;
  const status = result.status === 'ok' ? 'success' : 'error';
  return new ToolMessage({ name, tool_call_id: id, status, content: toContent(result), artifact });
}

function toContent({ text, image }: ToolResult): string | ContentBlock.Standard[] {
  if (!image) return text;
  return [
    { type: 'text', text },
    { type: 'image', data: image.data, mimeType: image.mediaType },
  ];
}
