import { digest } from '../../common/digest.js';
import { ToolFailure } from '../../common/failure.js';
import { readImage } from '../../common/image.js';
import type { ToolImage } from '../../common/result.js';
import type { ToolOutput } from '../../tools/tool.js';
import type { ServerResult } from './server.js';

/** The longest tool name that model APIs take. */
const MAX_NAME = 64;
const MAX_IMAGE_SIDE = 8000;
const MAX_IMAGE_CHARS = 5 * 2 ** 20;

export function safeName(name: string): string {
  const safe = name.replace(/[^\w-]/g, '_');
  if (safe === name && name.length <= MAX_NAME) return name;
  return `${safe.slice(0, MAX_NAME - 7)}_${digest(name).slice(0, 6)}`;
}

export function toOutput({ content, structuredContent, isError }: ServerResult): ToolOutput {
  let image: ToolImage | undefined;
  const lines = content.map(({ type, text, data, mimeType, uri, resource }) => {
    if (type !== 'image') return text ?? resource?.text ?? `[${type}: ${uri ?? resource?.uri ?? mimeType}]`;
    const picture = readImage(Buffer.from(data ?? '', 'base64'));
    const problem = image ? 'a result holds one image' : problemWith(picture);
    if (!problem) image = picture;
    return `[image: ${mimeType}${problem ? `, left out because ${problem}` : ''}]`;
  });
  if (lines.length === 0 && structuredContent !== undefined) lines.push(JSON.stringify(structuredContent));
  if (isError) throw new ToolFailure('tool_error', 'The tool reported an error.', { content: lines.join('\n') });
  const text = lines.length === 0 ? 'Done.' : undefined;
  return { text, content: lines.join('\n') || undefined, image, data: structuredContent };
}

/** A vendor refuses the whole request for one image that it cannot take, and so every later request too. */
function problemWith(image: ToolImage | undefined): string | undefined {
  if (!image) return 'only PNG and JPEG are passed on';
  const { width, height, data } = image;
  if (Math.max(width, height) > MAX_IMAGE_SIDE) return `it is ${width}×${height} px, and models take ${MAX_IMAGE_SIDE}`;
  return data.length > MAX_IMAGE_CHARS ? 'it is over the 5 MB that models take' : undefined;
}
