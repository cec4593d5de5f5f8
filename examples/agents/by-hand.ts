import { BrowserSession } from 'tabwarden';
import { prepare } from './support/prepare.js';

interface Reply {
  content: string | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

const { api, task, confirm } = await prepare('OPENAI_API_KEY');
await using session = await BrowserSession.launch({ confirm });

const messages: object[] = [
  { role: 'system', content: session.instructions() },
  { role: 'user', content: task },
];
for (let turn = 0, stop = false; turn < 30 && !stop; turn++) {
  const reply = await complete();
  messages.push(reply);
  if (reply.content) console.log(reply.content);

  stop = !reply.tool_calls?.length;
  const images: object[] = [];
  for (const { id, function: called } of reply.tool_calls ?? []) {
    const { text, image, ...result } = await session.call(called.name, called.arguments);
    messages.push({ role: 'tool', tool_call_id: id, content: text });
    if (image) images.push({ type: 'image_url', image_url: { url: `data:${image.mediaType};base64,${image.data}` } });
    stop ||= result.stop;
  }
  if (images.length > 0) messages.push({ role: 'user', content: images });
}

async function complete(): Promise<Reply> {
  const tools = session.tools().map(({ name, description, inputSchema }) => ({
    type: 'function',
    function: { name, description, parameters: inputSchema },
  }));
  const base = api.baseURL?.replace(/\/$/, '') ?? 'https://api.openai.com/v1';
  const response = await fetch(`${base}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${api.apiKey}`, 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'gpt-5.4', messages, tools }),
  });
  if (!response.ok) throw new Error(await response.text());
  return ((await response.json()) as { choices: [{ message: Reply }] }).choices[0].message;
}
