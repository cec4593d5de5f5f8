import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import { escapeInvisible } from '../../common/text.js';
import type { ConfirmAnswer, ConfirmRequest } from '../../session/approvals/approvals.js';

const SCOPES = ['session', 'workspace', 'global'] as const;

/** Accepting the form is the approval, so no field is required. */
export function toForm(request: ConfirmRequest): ElicitRequestFormParams {
  const { title, message, url, command, code, detail } = request;
  // The message names the URL or the command. A host's tool may have neither.
  const subject = code ?? detail ?? ((url ?? command) ? undefined : JSON.stringify(request.args, null, 2));
  return {
    message: [title, message, subject && escapeInvisible(subject)].filter(Boolean).join('\n\n'),
    requestedSchema: { type: 'object', properties: request.canRemember ? rememberFields(request) : {} },
  };
}

function rememberFields({ url }: ConfirmRequest): ElicitRequestFormParams['requestedSchema']['properties'] {
  return {
    remember: {
      type: 'string',
      title: 'Remember this answer',
      enum: ['no', ...SCOPES],
      enumNames: ['No, ask every time', 'Until this server stops', 'In this workspace', 'In every workspace'],
      default: 'no',
    },
    ...(url !== undefined && {
      domainOnly: { type: 'boolean', title: 'Remember it for this site only', default: true },
    }),
  };
}

/** Takes a client's reply as it arrived: whatever is not understood counts as the narrower choice. */
export function toAnswer(request: ConfirmRequest, reply: unknown): ConfirmAnswer {
  const { action, content } = (reply ?? {}) as { action?: unknown; content?: Record<string, unknown> | null };
  if (action !== 'accept') return { allow: false };
  const remember = SCOPES.find((scope) => scope === content?.remember);
  return { allow: true, remember, domainOnly: request.url !== undefined && content?.domainOnly !== false };
}
