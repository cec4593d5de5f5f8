import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import type { OfferedTool } from '../../adapters/shared/tools.js';
import type { ToolResult } from '../../common/result.js';

/** The policy counts these as reading, but they send requests or start a project's script. */
const OPENING = new Set(['open_browser_page', 'navigate_page', 'open_local_preview']);

export function toMcpTool({ name, description, inputSchema, effect }: OfferedTool): Tool {
  const title = name.replaceAll('_', ' ').replace(/^./, (letter) => letter.toUpperCase());
  return {
    name,
    title,
    description,
    inputSchema: inputSchema as Tool['inputSchema'],
    annotations: {
      readOnlyHint: effect === 'read' && !OPENING.has(name),
      destructiveHint: effect !== 'read',
      openWorldHint: effect !== 'edit',
    },
  };
}

/** There is no `structuredContent`, because some clients would show it to the model in place of the text. */
export function toCallResult({ status, text, stop, code, pageId, image }: ToolResult): CallToolResult {
  const content: CallToolResult['content'] = [{ type: 'text', text }];
  if (image) content.push({ type: 'image', data: image.data, mimeType: image.mediaType });
  return { content, isError: status !== 'ok', _meta: { 'tabwarden/result': { status, stop, code, pageId } } };
}
