import type { BrowserSession, LiveView } from 'tabwarden';
import * as vscode from 'vscode';
import type { Action, FromWebview, State, ToWebview } from './messages.js';
import type { Sessions } from './session.js';

/** The webview that shows one of the session's tabs. */
export class Panel {
  readonly #assets: vscode.Uri;
  readonly #sessions: Sessions;
  #panel: vscode.WebviewPanel | undefined;
  #watched: { pageId: string; view: Promise<LiveView> } | undefined;
  #selected: string | undefined;
  #isPicking = false;

  constructor(context: vscode.ExtensionContext, sessions: Sessions) {
    this.#assets = vscode.Uri.joinPath(context.extensionUri, 'dist');
    this.#sessions = sessions;
    sessions.onDidEnd(() => this.#panel?.dispose());
  }

  async show(pageId = this.#selected): Promise<void> {
    const session = await this.#sessions.get();
    this.#selected = pageId;
    if (this.#panel) {
      this.#panel.reveal();
      return this.#update(session);
    }
    const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [this.#assets] };
    const panel = vscode.window.createWebviewPanel('tabwarden', 'Browser', vscode.ViewColumn.Active, options);
    const { webview } = panel;
    const asset = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(this.#assets, name));
    webview.html = `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src ${webview.cspSource}">
      <link rel="stylesheet" href="${asset('webview.css')}"><body><script src="${asset('webview.js')}"></script>`;
    webview.onDidReceiveMessage((message: FromWebview) =>
      this.#receive(session, message).catch((error: Error) => vscode.window.showErrorMessage(error.message)),
    );
    const stopFollowing = session.on('pages', () => this.#update(session));
    panel.onDidDispose(() => {
      this.#panel = undefined;
      stopFollowing();
      this.#watch(session, undefined);
      // Nothing would be left with which to hand back.
      session.handBack();
    });
    this.#panel = panel;
  }

  async #receive(session: BrowserSession, message: FromWebview): Promise<void> {
    if ('input' in message) {
      // Another tab can come to the front while a key is on its way here.
      if (message.pageId !== this.#watched?.pageId) return;
      if (this.#state(session).isUsable || message.input.type === 'release')
        await (await this.#watched?.view)?.input(message.input);
      return;
    }
    if ('select' in message) this.#selected = message.select ?? this.#selected;
    else await this.#act(session, message.action);
    this.#update(session);
  }

  async #act(session: BrowserSession, action: Action): Promise<unknown> {
    const { shown } = this.#state(session);
    if (action === 'takeOver') return session.isTakenOver ? session.handBack() : session.takeOver();
    if (!shown) return;
    if (action === 'share') return shown.shared ? session.unshare(shown.pageId) : session.share(shown.pageId);
    if (action === 'retry') {
      const { reason } = await session.preview.restart(this.#sessions.previewPaths.get(shown.pageId) ?? '.');
      return reason && vscode.window.showWarningMessage(reason);
    }
    this.#isPicking = true;
    this.#update(session);
    const picked = await session.pickElement(shown.pageId).finally(() => {
      this.#isPicking = false;
    });
    return (
      picked &&
      vscode.commands.executeCommand('workbench.action.chat.open', { query: `${picked.text}\n`, isPartialQuery: true })
    );
  }

  #state(session: BrowserSession): State {
    const pages = session.pages();
    const shown = pages.find(({ pageId }) => pageId === this.#selected) ?? pages.at(-1);
    const { isTakenOver } = session;
    const isPreview = this.#sessions.previewPaths.has(shown?.pageId ?? '');
    return {
      pages,
      shown,
      isTakenOver,
      isPreview,
      isUsable: isTakenOver || this.#isPicking || shown?.shared === false,
    };
  }

  #update(session: BrowserSession): void {
    const state = this.#state(session);
    this.#watch(session, state.shown?.pageId);
    this.#post({ state });
  }

  #watch(session: BrowserSession, pageId: string | undefined): void {
    if (pageId === this.#watched?.pageId) return;
    void this.#watched?.view.then((view) => view.close());
    this.#watched = undefined;
    this.#post({ closed: true });
    if (pageId === undefined) return;
    const view: Promise<LiveView> = session.liveView(pageId, {
      onFrame: (frame) => this.#post({ frame }),
      onPrompt: (prompt) => this.#post({ prompt: prompt ?? null }),
      onCopy: (text) => vscode.env.clipboard.writeText(text),
      // A tab that is brought back after a crash has a new page, which the next update starts to watch.
      onClose: () => this.#watched?.view === view && this.#watch(session, undefined),
    });
    this.#watched = { pageId, view };
  }

  #post(message: ToWebview): unknown {
    return this.#panel?.webview.postMessage(message);
  }
}
