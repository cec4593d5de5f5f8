import type { RequestListener } from 'node:http';
import { json } from 'node:stream/consumers';
import { type Body, type Conversation, PROTOCOLS, type Turn, toolsOf } from './protocols.js';

/** Answers as Anthropic's and OpenAI's APIs do, with a script in place of the model. */
export function standInModel(script: (conversation: Conversation) => Turn): RequestListener {
  // Anthropic's tool runner sends only the new messages, and names the reply that they follow.
  const threads = new Map<string | undefined, Body>();
  return async (request, response) => {
    response.setHeader('content-type', 'application/json');
    try {
      const protocol = PROTOCOLS[request.url?.split('?')[0]?.split('/').at(-1) ?? ''];
      if (!protocol) throw new Error(`There is no ${request.url}.`);
      const sent = (await json(request)) as Body;
      const earlier = threads.get(sent.thread?.previous_message_id);
      const body = earlier ? { ...earlier, messages: [...(earlier.messages ?? []), ...(sent.messages ?? [])] } : sent;
      const reply = protocol.reply(script({ ...protocol.read(body), tools: toolsOf(body), body }));
      if (sent.thread) threads.set(reply.id, body);
      response.end(JSON.stringify(reply));
    } catch (error) {
      response.writeHead(400).end(JSON.stringify({ error: { type: 'invalid_request_error', message: `${error}` } }));
    }
  };
}

/** The id of the page that a result is about. */
export function pageIdIn(result = ''): string | undefined {
  return /pageId\W+([\w-]+)/i.exec(result)?.[1];
}

/** The ref of the control with this name. */
export function refIn(result: string | undefined, name: string): string | undefined {
  return /^ \[(\w+)\]/.exec(result?.split(JSON.stringify(name))[1] ?? '')?.[1];
}
