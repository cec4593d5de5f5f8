import { randomBytes } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { defineTool, type ToolDefinition, ToolFailure } from 'tabwarden';
import { z } from 'zod';
import { type Endpoint, fetchJson } from './endpoint.js';

const picture = z.object({ b64_json: z.string() });
const answer = z.object({ data: z.tuple([picture], picture) });

/** Draws through `POST <url>` with `{ model, prompt, size }`, and saves the PNG under `generated/`. */
export function generateImage(endpoint: Endpoint & { model?: string }): ToolDefinition {
  return defineTool({
    name: 'generate_image',
    description: 'Draw a picture from a description, and save it in the workspace. Returns its path.',
    input: z.object({
      prompt: z.string().min(1),
      size: z.enum(['1024x1024', '1536x1024', '1024x1536']).optional().describe('1024x1024 by default'),
    }),
    effect: 'change',
    touches: { outbound: ['prompt'] },
    label: () => ({ en: 'Generate an image', ru: 'Создание изображения' }),
    async run({ prompt, size = '1024x1024' }, context) {
      const words = prompt.toLowerCase().match(/[\p{L}\p{N}]{1,12}/gu) ?? [];
      const path = `generated/${[...words.slice(0, 4), randomBytes(3).toString('hex')].join('-')}.png`;
      // Before the request, which costs money: `generated` may be a link that leads out of the workspace.
      const file = await context.resolvePath(path);
      const body = { model: endpoint.model, prompt, size };
      const { data } = await fetchJson({ ...endpoint, body }, answer, context);
      const bytes = Buffer.from(data[0].b64_json, 'base64');
      if (bytes.toString('latin1', 0, 4) !== '\x89PNG') {
        throw new ToolFailure('endpoint_failed', 'The service sent no PNG. Ask the user to check its settings.');
      }
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, bytes, { flag: 'wx' });
      return { text: `Saved ${path}.`, data: { path, size } };
    },
  });
}
