import { randomBytes } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { BrowserSession, encryptedStorage, fileStorage, PolicyEngine, parseSettings, type Settings } from 'tabwarden';
import * as vscode from 'vscode';
import { confirm } from './questions.js';

const SETTINGS = [
  'chat.agent.networkFilter',
  'chat.agent.allowedNetworkDomains',
  'chat.agent.deniedNetworkDomains',
  'workbench.browser.dataStorage',
];

/** A project's own file is never heeded, since the agent can write it. An editor that declares a setting itself may allow that. */
function userSetting(name: string): unknown {
  const configuration = vscode.workspace.getConfiguration();
  const { defaultValue, globalValue, workspaceValue } = configuration.inspect(name) ?? {};
  // Only `get` tells of an organisation's policy.
  const value = workspaceValue === undefined ? configuration.get(name) : globalValue;
  // A default of the editor's is nobody's choice to turn the filter off.
  return value === defaultValue ? globalValue : value;
}

/** The window's one session, which is made on first need. */
export class Sessions {
  readonly #context: vscode.ExtensionContext;
  readonly #policy = new PolicyEngine();
  readonly #ended = new vscode.EventEmitter<void>();
  readonly onDidEnd = this.#ended.event;
  /** By pageId, what each preview was opened with, for the retry button. */
  readonly previewPaths = new Map<string, string>();
  #dataStorage: Settings['dataStorage'] = 'default';
  #session: Promise<BrowserSession> | undefined;

  constructor(context: vscode.ExtensionContext) {
    this.#context = context;
    this.#readSettings();
    context.subscriptions.push(
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (SETTINGS.some((name) => change.affectsConfiguration(name))) this.#readSettings();
      }),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.end()),
    );
  }

  get(): Promise<BrowserSession> {
    this.#session ??= this.#launch().catch((error: unknown) => {
      this.#session = undefined;
      throw error;
    });
    return this.#session;
  }

  async end(): Promise<void> {
    const ending = this.#session;
    this.#session = undefined;
    this.previewPaths.clear();
    await (await ending)?.close();
    this.#ended.fire();
  }

  #readSettings(): void {
    try {
      const { policy, dataStorage } = parseSettings(
        JSON.stringify(Object.fromEntries(SETTINGS.map((name) => [name, userSetting(name)]))),
      );
      this.#policy.update({ ...policy, browserAccess: 'act' });
      if (dataStorage !== this.#dataStorage) void this.end();
      this.#dataStorage = dataStorage;
    } catch (error) {
      this.#policy.update({ browserAccess: 'off' });
      void vscode.window.showErrorMessage(`Tabwarden is off until this is fixed. ${error}`);
    }
  }

  async #launch(): Promise<BrowserSession> {
    const { secrets, globalStorageUri } = this.#context;
    // A store goes with its key. A window that has lost the key, as with a new keychain, starts an empty one.
    const key = (await secrets.get('storage-key')) ?? randomBytes(40).toString('hex');
    await secrets.store('storage-key', key);
    const empty = join(globalStorageUri.fsPath, 'empty-workspace');
    await mkdir(empty, { recursive: true });
    const session = await BrowserSession.launch({
      workspace: {
        root: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? empty,
        trusted: vscode.workspace.isTrusted,
        remote: vscode.env.remoteName !== undefined,
      },
      policy: this.#policy,
      confirm,
      storage: encryptedStorage(fileStorage(join(globalStorageUri.fsPath, `store-${key.slice(0, 16)}`)), key.slice(16)),
      dataStorage: this.#dataStorage,
      locale: vscode.env.language === 'ru' ? 'ru' : 'en',
    });
    session.on('error', ({ message }) => vscode.window.showWarningMessage(`Tabwarden: ${message}`));
    return session;
  }
}
