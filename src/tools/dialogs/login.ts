import { answerChallenges, forgetCredentials } from '../../browser/prompts/credentials.js';
import type { Modal } from '../../browser/tab/modal.js';
import { reload } from '../../browser/tab/navigation.js';
import type { Operation } from '../../browser/tab/operation.js';
import { invalidCall, ToolFailure } from '../../common/failure.js';
import type { BrowserToolContext } from '../browser-tool.js';
import { conclude, type PageOutput } from '../shared/operate.js';

type LoginModal = Modal & { kind: 'login' };

export async function signIn(
  operation: Operation,
  context: BrowserToolContext,
  { url }: LoginModal,
  { promptText: username = '', secret }: { promptText?: string; secret?: string },
): Promise<PageOutput> {
  if (!secret) {
    throw invalidCall(
      'A login prompt is waiting. Give the user name as promptText and the name of a secret as secret, or acceptModal: false. With no such secret, ask the user.',
    );
  }
  await answerChallenges(operation, url, { username, password: context.secrets.valueFor(secret, url) });
  const text = 'Answered the login prompt, and loaded the page again.';
  operation.progress.completeWithNextInput(text);
  await reload(operation);
  const output = await conclude(context, operation, { text }, true);
  const { modal } = operation.tab;
  if (modal?.kind !== 'login' || new URL(modal.url).origin !== new URL(url).origin) return output;
  await forgetCredentials(operation, url);
  const message = 'The server refused that user name and secret, and its prompt is still waiting. Ask the user.';
  throw new ToolFailure('value_rejected', message, { content: output.content });
}

export function cancelLogin(operation: Operation, context: BrowserToolContext, modal: LoginModal): Promise<PageOutput> {
  operation.tab.closeModal(modal);
  return conclude(context, operation, { text: 'Dismissed the login prompt.' });
}
