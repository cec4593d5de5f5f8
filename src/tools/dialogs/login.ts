import { Logins } from '../../browser/prompts/login.js';
import type { Modal } from '../../browser/tab/modal.js';
import { reloadAndResend } from '../../browser/tab/navigation.js';
import type { Operation } from '../../browser/tab/operation.js';
import { invalidCall, ToolFailure } from '../../common/failure.js';
import type { BrowserToolContext } from '../browser-tool.js';
import { type PageOutput, settleAndReport } from '../shared/run-on-tab.js';

type LoginModal = Modal & { kind: 'prompt' };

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
  const logins = operation.tab.feature(Logins);
  await logins.answer(operation, url, { username, password: context.secrets.valueFor(secret, url) });
  const text = 'Answered the login prompt, and loaded the page again.';
  operation.progress.completeWithNextInput(text);
  await reloadAndResend(operation);
  const output = await settleAndReport(context, operation, { text }, true);
  const { modal } = operation.tab;
  if (modal?.kind !== 'prompt' || new URL(modal.url).origin !== new URL(url).origin) return output;
  await logins.answer(operation, url, undefined);
  const message = 'The server refused that user name and secret, and its prompt is still waiting. Ask the user.';
  throw new ToolFailure('value_rejected', message, { content: output.content });
}

export function cancelLogin(operation: Operation, context: BrowserToolContext, modal: LoginModal): Promise<PageOutput> {
  operation.tab.closeModal(modal);
  return settleAndReport(context, operation, { text: 'Dismissed the login prompt.' });
}
