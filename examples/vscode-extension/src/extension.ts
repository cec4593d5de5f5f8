import * as vscode from 'vscode';
import { Panel } from './panel.js';
import { Sessions } from './session.js';

let sessions: Sessions;

export function activate(context: vscode.ExtensionContext): void {
  sessions = new Sessions(context);
  const panel = new Panel(context, sessions);
  const tools: { name: string; toolReferenceName: string }[] =
    context.extension.packageJSON.contributes.languageModelTools;
  const commands = {
    show: () => panel.show(),
    async open() {
      const url = await vscode.window.showInputBox({
        prompt: 'The agent sees this tab only if you share it.',
        placeHolder: 'URL',
      });
      if (url) await panel.show((await (await sessions.get()).openUserPage(url)).pageId);
    },
    async clearStorage() {
      await (await sessions.get()).clearStorage();
      void vscode.window.showInformationMessage('The browser’s logins and site data are cleared.');
    },
    async revokeGrants() {
      const { permissions } = await sessions.get();
      const items = (await permissions.list()).map(({ id, tool, domain, scope }) => ({
        id,
        label: `${tool.replaceAll('_', ' ')} on ${domain ?? 'any site'}`,
        description: scope,
      }));
      const chosen = await vscode.window.showQuickPick(items, { canPickMany: true, title: 'Revoke Grants' });
      for (const { id } of chosen ?? []) await permissions.revoke(id);
    },
  };
  context.subscriptions.push(
    ...tools.map(({ name, toolReferenceName }) => vscode.lm.registerTool(name, languageModelTool(toolReferenceName))),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`tabwarden.${name}`, run)),
  );
}

export function deactivate(): Promise<void> {
  return sessions.end();
}

/** It has no `prepareInvocation`, since the session asks its own questions, and only when its rules want one. */
function languageModelTool(name: string): vscode.LanguageModelTool<object> {
  return {
    async invoke({ input }, token) {
      const abort = new AbortController();
      const listening = token.onCancellationRequested(() => abort.abort());
      const { text, image, pageId } = await (await sessions.get()).call(name, input, { signal: abort.signal });
      listening.dispose();
      if (name === 'open_local_preview' && pageId && 'path' in input)
        sessions.previewPaths.set(pageId, String(input.path));
      const picture = image
        ? [vscode.LanguageModelDataPart.image(Buffer.from(image.data, 'base64'), image.mediaType)]
        : [];
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text), ...picture]);
    },
  };
}
