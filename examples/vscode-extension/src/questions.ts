import type { ConfirmAnswer, ConfirmRequest, GrantScope } from 'tabwarden';
import * as vscode from 'vscode';

const SCOPES: Record<string, GrantScope> = {
  'Allow in This Session': 'session',
  'Allow in This Workspace': 'workspace',
  'Always Allow': 'global',
};

/** A remembered answer holds for the site that was asked about, and no other. */
export async function confirm({
  title,
  message,
  url,
  code,
  detail,
  canRemember,
}: ConfirmRequest): Promise<ConfirmAnswer> {
  const choices = canRemember ? ['Allow Once', ...Object.keys(SCOPES)] : ['Allow'];
  const options = { modal: true, detail: [message, code ?? detail].filter(Boolean).join('\n\n') };
  const choice = await vscode.window.showWarningMessage(title, options, ...choices);
  return { allow: choice !== undefined, remember: SCOPES[choice ?? ''], domainOnly: url !== undefined };
}
