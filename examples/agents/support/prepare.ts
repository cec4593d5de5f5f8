import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createInterface } from 'node:readline/promises';
import type { ConfirmAdapter } from 'tabwarden';
import type { Conversation, Turn } from './protocols.js';
import { pageIdIn, refIn, standInModel } from './stand-in.js';

const SHOP = `<!doctype html><title>Shop</title><h1>Desk lamp</h1>
<button style="position: fixed; left: 20px; top: 100px"
  onclick="this.nextElementSibling.textContent = 'Order 1042 is placed.'">Order</button><p role="status"></p>`;

interface Prepared {
  /** Options for the vendor's client. With no key in the environment, they lead to a scripted stand-in. */
  api: { apiKey: string; baseURL?: string };
  /** The command line's words, or else a task in a small shop that is served here. */
  task: string;
  confirm: ConfirmAdapter;
}

/** What every example needs and none is about. */
export async function prepare(keyName: 'ANTHROPIC_API_KEY' | 'OPENAI_API_KEY'): Promise<Prepared> {
  const shop = await serve((_request, response) => response.setHeader('content-type', 'text/html').end(SHOP));
  const shopTask = `Order the lamp at ${shop} and tell me the order's number.`;
  const confirm: ConfirmAdapter = (request) =>
    request.tool === 'open_browser_page' && request.url === shop ? { allow: true } : askInTerminal(request);

  const apiKey = process.env[keyName];
  if (apiKey) {
    const api = { apiKey, baseURL: process.env[keyName.replace('API_KEY', 'BASE_URL')] };
    return { api, task: process.argv.slice(2).join(' ') || shopTask, confirm };
  }
  console.error(`${keyName} is not set, so a script stands in for the model. Its task: ${shopTask}`);
  const baseURL = await serve(standInModel((conversation) => orderTheLamp(shop, conversation)));
  return { api: { apiKey: 'stand-in', baseURL }, task: shopTask, confirm };
}

function orderTheLamp(url: string, conversation: Conversation): Turn {
  const { results, body } = conversation;
  const has = (type: string): boolean => body.tools?.some((tool) => tool.type?.startsWith(type)) ?? false;
  const script = has('browser_toolset') ? withToolset : has('computer') ? withComputer : withOurTools;
  const number = /Order (\d+) is placed/.exec(results.join('\n'))?.[1];
  if (number) return `The order's number is ${number}.`;
  return script(url, conversation)[results.length] ?? `That did not work:\n${results.join('\n')}`;
}

/** Each script gives the turn that follows each number of text results. */
function withOurTools(url: string, { results: [opened] }: Conversation): Turn[] {
  return [
    [{ name: 'open_browser_page', args: { url } }],
    [{ name: 'click_element', args: { pageId: pageIdIn(opened), ref: refIn(opened, 'Order') } }],
  ];
}

function withToolset(url: string, { results: [, found] }: Conversation): Turn[] {
  return [
    [{ native: 'browser', name: 'navigate', args: { url } }],
    [{ native: 'browser', name: 'find', args: { query: 'the order button' } }],
    [{ native: 'browser', name: 'left_click', args: { target: { type: 'ref', ref: refIn(found, 'Order') } } }],
  ];
}

/** A script cannot see a picture, so it knows where the button is, and reads the outcome as text. */
function withComputer(url: string, { results: [opened], body }: Conversation): Turn[] {
  const actions = [{ type: 'click', button: 'left', x: 40, y: 110 }];
  return [
    [{ name: 'open_browser_page', args: { url } }],
    JSON.stringify(body.input).includes('computer_call_output')
      ? [{ name: 'read_page', args: { pageId: pageIdIn(opened) } }]
      : [{ native: 'computer', name: 'computer', args: { actions } }],
  ];
}

let lastQuestion: Promise<unknown> = Promise.resolve();

/** Calls run side by side, but a terminal shows one question at a time. */
const askInTerminal: ConfirmAdapter = ({ title, message, code, signal }) => {
  const answer = lastQuestion.then(async () => {
    if (!process.stdin.isTTY) return { allow: false };
    const terminal = createInterface({ input: process.stdin, output: process.stderr });
    const question = [title, message, code, 'Allow? [y/N] '].filter(Boolean).join('\n');
    const reply = await terminal.question(question, { signal }).finally(() => terminal.close());
    return { allow: /^y/i.test(reply) };
  });
  lastQuestion = answer.catch(() => undefined);
  return answer;
};

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).on('connection', (socket) => socket.unref());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.unref().address() as AddressInfo).port}/`;
}
