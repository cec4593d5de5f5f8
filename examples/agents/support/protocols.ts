// Just enough of each vendor's protocol to stand in for a model.

export interface ToolCall {
  name: string;
  args: unknown;
  /** Set for a call of the vendor's own tool. For `computer`, `args` holds the fields of the `computer_call`. */
  native?: 'browser' | 'computer';
}

/** A model's turn: the calls that it makes, or its last words. */
export type Turn = ToolCall[] | string;

/** A request, with the differences between vendors taken out. */
export interface Conversation {
  system: string;
  tools: { name: string; schema: unknown; strict?: boolean }[];
  /** The text of each tool result so far. */
  results: string[];
  /** Each image, as a data URL, if it came where this vendor takes images. */
  images: string[];
  /** The request as it came. */
  body: Body;
}

interface Part {
  type: string;
  text?: string;
  content?: Content;
  source?: { media_type: string; data: string };
  image_url?: string | { url: string };
}

type Content = string | Part[] | null | undefined;

interface Item {
  type?: string;
  role?: string;
  content?: Content;
  output?: Content;
}

interface Tool {
  type?: string;
  name: string;
  strict?: boolean;
  input_schema?: unknown;
  parameters?: unknown;
  function?: Tool;
}

export interface Body {
  system?: Content;
  instructions?: string;
  messages?: Item[];
  input?: Item[] | string;
  tools?: Tool[];
  thread?: { previous_message_id?: string };
}

interface Protocol {
  read(body: Body): Omit<Conversation, 'tools' | 'body'>;
  reply(turn: Turn): { id: string; [field: string]: unknown };
}

let lastId = 0;
const id = (prefix: string): string => `${prefix}_${++lastId}`;
const partsOf = (content: Content, type: string): Part[] =>
  Array.isArray(content) ? content.filter((part) => part.type === type) : [];
const textOf = (content: Content): string =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('');
const systemOf = (items: Item[]): string =>
  items
    .filter(({ role }) => role === 'system' || role === 'developer')
    .map(({ content }) => textOf(content))
    .join('\n');
/** A string is sent as it is, so that a script can send broken JSON. */
const json = (args: unknown): string => (typeof args === 'string' ? args : JSON.stringify(args));

export function toolsOf(body: Body): Conversation['tools'] {
  return (body.tools ?? [])
    .map((tool) => tool.function ?? tool)
    .map(({ name, input_schema, parameters, strict }) => ({ name, schema: input_schema ?? parameters, strict }));
}

const anthropicMessages: Protocol = {
  read({ system, messages = [] }) {
    const results = messages.flatMap(({ content }) => partsOf(content, 'tool_result'));
    return {
      system: textOf(system),
      results: results.map(({ content }) => textOf(content)),
      images: results
        .flatMap(({ content }) => partsOf(content, 'image'))
        .map(({ source }) => `data:${source?.media_type};base64,${source?.data}`),
    };
  },
  reply: (turn) => ({
    id: id('msg'),
    type: 'message',
    role: 'assistant',
    model: 'stand-in',
    content:
      typeof turn === 'string'
        ? [{ type: 'text', text: turn }]
        : turn.map(({ name, args, native }) => ({
            type: 'tool_use',
            id: id('toolu'),
            name,
            input: args,
            toolset_name: native,
          })),
    stop_reason: typeof turn === 'string' ? 'end_turn' : 'tool_use',
    usage: { input_tokens: 0, output_tokens: 0 },
  }),
};

const openAiResponses: Protocol = {
  read({ instructions, input }) {
    const items = Array.isArray(input) ? input : [];
    return {
      system: instructions ?? systemOf(items),
      results: items.filter(({ type }) => type === 'function_call_output').map(({ output }) => textOf(output)),
      images: items
        .flatMap(({ output, content }) => partsOf(output ?? content, 'input_image'))
        .map(({ image_url }) => `${image_url}`),
    };
  },
  reply: (turn) => ({
    id: id('resp'),
    object: 'response',
    status: 'completed',
    model: 'stand-in',
    output:
      typeof turn === 'string'
        ? [
            {
              type: 'message',
              id: id('msg'),
              role: 'assistant',
              status: 'completed',
              content: [{ type: 'output_text', text: turn, annotations: [] }],
            },
          ]
        : turn.map(({ name, args, native }) => ({
            id: id('fc'),
            call_id: id('call'),
            status: 'completed',
            ...(native
              ? { type: 'computer_call', pending_safety_checks: [], ...Object(args) }
              : { type: 'function_call', name, arguments: json(args) }),
          })),
    usage: { input_tokens: 0, output_tokens: 0, total_tokens: 0 },
  }),
};

const openAiChat: Protocol = {
  read({ messages = [] }) {
    const isStray = ({ role }: Item, index: number): boolean => role === 'tool' && messages[index - 1]?.role === 'user';
    if (messages.some(isStray)) throw new Error('A tool message must follow the message that holds its call.');
    return {
      system: systemOf(messages),
      results: messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content)),
      images: messages
        .filter(({ role }) => role === 'user')
        .flatMap(({ content }) => partsOf(content, 'image_url'))
        .map(({ image_url }) => (typeof image_url === 'object' ? image_url.url : '')),
    };
  },
  reply(turn) {
    const isFinal = typeof turn === 'string';
    const message = isFinal
      ? { content: turn }
      : {
          content: null,
          tool_calls: turn.map(({ name, args }) => ({
            id: id('call'),
            type: 'function',
            function: { name, arguments: json(args) },
          })),
        };
    return {
      id: id('chatcmpl'),
      object: 'chat.completion',
      model: 'stand-in',
      choices: [
        { index: 0, message: { role: 'assistant', ...message }, finish_reason: isFinal ? 'stop' : 'tool_calls' },
      ],
    };
  },
};

/** By the last part of the request's path. */
export const PROTOCOLS: Record<string, Protocol> = {
  messages: anthropicMessages,
  responses: openAiResponses,
  completions: openAiChat,
};
