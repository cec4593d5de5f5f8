import { z } from 'zod';
import { digest } from '../../common/digest.js';
import { ToolFailure } from '../../common/failure.js';
import { readImage } from '../../common/image.js';
import type { ToolOutput } from '../../tools/tool.js';
import type { ServerResult, ServerTool } from './server.js';

/** The longest tool name that model APIs take. */
const MAX_NAME = 64;

export function safeName(name: string): string {
  const safe = name.replace(/[^\w-]/g, '_');
  if (safe === name && name.length <= MAX_NAME) return name;
  return `${safe.slice(0, MAX_NAME - 7)}_${digest(name).slice(0, 6)}`;
}

/** Where zod cannot read the schema, the server is left to check the values. */
export function validatorFor({ inputSchema }: ServerTool): z.ZodObject {
  try {
    const validator = z.fromJSONSchema(inputSchema as z.core.JSONSchema.JSONSchema);
    if (validator instanceof z.ZodObject) return validator;
  } catch {}
  const names = Object.keys(inputSchema.properties ?? {});
  return z.looseObject(Object.fromEntries(names.map((name) => [name, z.unknown().optional()])));
}

export function toOutput({ content, structuredContent, isError }: ServerResult): ToolOutput {
  const lines = content.map(({ type, text, mimeType, uri, resource }) => {
    return text ?? resource?.text ?? `[${type}: ${uri ?? resource?.uri ?? mimeType}]`;
  });
  if (lines.length === 0 && structuredContent !== undefined) lines.push(JSON.stringify(structuredContent));
  if (isError) throw new ToolFailure('tool_error', 'The tool reported an error.', { content: lines.join('\n') });
  const picture = content.find(({ type }) => type === 'image')?.data;
  const image = picture ? readImage(Buffer.from(picture, 'base64')) : undefined;
  const text = lines.length === 0 ? 'Done.' : undefined;
  return { text, content: lines.join('\n') || undefined, image, data: structuredContent };
}
