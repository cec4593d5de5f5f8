import type { BrowserSession, LiveView } from 'tabwarden';
import * as vscode from 'vscode';
import type { Action, FromWebview, State, ToWebview } from './messages.js';
import type { Sessions } from './session.js';

/** The webview that shows one of the session's tabs. */
export class Panel {
  readonly #assets: vscode.Uri;
  readonly #sessions: Sessions;
  #panel: vscode.WebviewPanel | undefined;
  #watched: { pageId: string; view: Promise<LiveView | undefined> } | undefined;
  #selected: string | undefined;
  #pick: { pageId: string; ending: AbortController } | undefined;
  #accepting: string | undefined;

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
    webview.html = `<!doctype html><html lang="en"><title>Browser</title>
      <meta http-equiv="Content-Security-Policy" content="default-src ${webview.cspSource}; img-src data:">
      <link rel="stylesheet" href="${asset('webview.css')}"><body><script src="${asset('webview.js')}"></script>`;
    webview.onDidReceiveMessage((message: FromWebview) =>
      this.#receive(session, message).catch((error: Error) => vscode.window.showErrorMessage(error.message)),
    );
    const stops = [
      session.on('pages', () => this.#update(session)),
      session.on('changes', () => this.#postChanges(session)),
    ];
    panel.onDidDispose(() => {
      this.#panel = undefined;
      for (const stop of stops) stop();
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
      if (this.#state(session).isUsable || ['up', 'keyup', 'release'].includes(message.input.type))
        await (await this.#watched?.view)?.input(message.input);
      return;
    }
    try {
      if ('action' in message) await this.#act(session, message.action);
      else if ('accept' in message) await this.#accept(session, message.accept);
      else if (message.select === null) await this.#postChanges(session);
      else this.#selected = message.select;
    } finally {
      this.#update(session);
    }
  }

  async #act(session: BrowserSession, action: Action): Promise<unknown> {
    if (action === 'takeOver' || action === 'handBack') return session[action]();
    if (action === 'stopPicking') return this.#pick?.ending.abort();
    const pageId = this.#state(session).shown?.pageId;
    if (!pageId) return;
    if (action === 'share' || action === 'unshare') return session[action](pageId);
    if (action === 'pick') return this.#pickForChat(session, pageId);
    const { reason } = await session.preview.restart(this.#sessions.previewPaths.get(pageId) ?? '.');
    return reason && vscode.window.showWarningMessage(reason);
  }

  /** Puts the element's ref, component and source line into the chat's input, for the person to add to. */
  async #pickForChat(session: BrowserSession, pageId: string): Promise<void> {
    if (this.#pick) return;
    this.#pick = { pageId, ending: new AbortController() };
    const { signal } = this.#pick.ending;
    try {
      this.#selected = pageId;
      this.#update(session);
      const { text } = (await session.pickElement(pageId, { signal })) ?? {};
      if (text)
        void vscode.commands.executeCommand('workbench.action.chat.open', { query: `${text}\n`, isPartialQuery: true });
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.#pick = undefined;
    }
  }

  async #accept(session: BrowserSession, id: string): Promise<void> {
    if (this.#accepting) return;
    this.#accepting = id;
    this.#update(session);
    await session.acceptChange(id).finally(() => {
      this.#accepting = undefined;
    });
  }

  async #postChanges(session: BrowserSession): Promise<void> {
    this.#post({ changes: await session.verifyChanges() });
  }

  #state(session: BrowserSession): State {
    const pages = session.pages();
    const shown = pages.find(({ pageId }) => pageId === this.#selected) ?? pages.at(-1);
    const { isTakenOver } = session;
    const isPreview = this.#sessions.previewPaths.has(shown?.pageId ?? '');
    const isPicking = this.#pick !== undefined && this.#pick.pageId === shown?.pageId;
    return {
      pages,
      shown,
      isTakenOver,
      isPreview,
      isPicking,
      accepting: this.#accepting,
      isUsable: isTakenOver || isPicking || shown?.shared === false,
    };
  }

  #update(session: BrowserSession): void {
    const state = this.#state(session);
    this.#watch(session, state.shown?.pageId);
    this.#post({ state });
  }

  #watch(session: BrowserSession, pageId: string | undefined): void {
    if (pageId === this.#watched?.pageId) return;
    if (pageId !== this.#pick?.pageId) this.#pick?.ending.abort();
    void this.#watched?.view.then((view) => view?.close());
    this.#watched = undefined;
    this.#post({ closed: true });
    if (pageId === undefined) return;
    const opening = session.liveView(pageId, {
      onFrame: (frame) => this.#post({ frame }),
      onPrompt: (prompt) => this.#post({ prompt: prompt ?? null }),
      onCopy: (text) => vscode.env.clipboard.writeText(text),
      // A tab that is brought back after a crash has a new page, which the next update starts to watch.
      onClose: () => this.#watched?.view === view && this.#watch(session, undefined),
    });
    // A tab can close before its view has opened.
    const view: Promise<LiveView | undefined> = opening.catch(() => undefined);
    this.#watched = { pageId, view };
  }

  #post(message: ToWebview): unknown {
    return this.#panel?.webview.postMessage(message);
  }
}
