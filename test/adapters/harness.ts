import type { Conversation, Turn } from '../../examples/agents/support/protocols.js';
import { standInModel } from '../../examples/agents/support/stand-in.js';
import { serve } from '../support/server.js';

// Whatever the developer's shell says, no framework may send a trace to its vendor.
for (const name of Object.keys(process.env)) {
  if (/^(LANGSMITH|LANGCHAIN|OPENAI|ANTHROPIC)_/.test(name)) delete process.env[name];
}
process.env.OPENAI_AGENTS_DISABLE_TRACING = '1';

type Step = Turn | ((conversation: Conversation) => Turn);

/** A loopback model that plays these turns, then says "Done". `requests` is what it was sent. */
export async function scriptedModel(...steps: Step[]) {
  const requests: Conversation[] = [];
  const { url } = await serve({
    '*': standInModel((conversation) => {
      const step = steps[requests.push(conversation) - 1] ?? 'Done';
      return typeof step === 'function' ? step(conversation) : step;
    }),
  });
  return { api: { apiKey: 'stand-in', baseURL: url }, requests };
}

export const SHOP = `<title>Shop</title><h1>Desk lamp</h1>
  <button ondblclick="document.title = 'Ordered'; this.after('Order 1042 is placed.')">Order</button>`;

export function isImage(bytes: Buffer, mediaType: string) {
  const signature = { 'image/png': '89504e47', 'image/jpeg': 'ffd8ff' }[mediaType];
  return signature !== undefined && bytes.toString('hex', 0, 4).startsWith(signature);
}
