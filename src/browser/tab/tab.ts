import type { Dialog, FileChooser, Page } from 'playwright-core';
import { Emitter } from '../../common/emitter.js';
import { invalidCall, type ToolFailure } from '../../common/failure.js';
import { CallHalted } from '../../common/progress.js';
import { parseUrl } from '../../common/url.js';
import { ignore } from '../../common/waiting.js';
import { SnapshotHistory } from '../../snapshot/view.js';
import { TabLogs } from '../collectors/tab-logs.js';
import { RefRegistry } from '../frames/ref-registry.js';
import { Connection } from './connection.js';
import type { TabEnvironment } from './environment.js';
import { EventLog, type NewEvent } from './event-log.js';
import { DialogOpened, type Modal, ModalState } from './modal.js';
import type { TabState } from './tab-state.js';

export type { Page };

interface TabEvents {
  /** Nothing that waits on the page will get its answer. */
  halt: ToolFailure;
  closed: undefined;
  /** Its URL, its title or its conditions. */
  changed: undefined;
  /** It has been given a fresh page. */
  replaced: Connection;
  /** `isAgentInControl` may have changed. */
  control: undefined;
}

/** A page with an id, an owner, and a memory of what the model has been shown of it. */
export class Tab extends Emitter<TabEvents> implements TabState {
  readonly id: string;
  readonly owner: 'agent' | 'person';
  /** The name of the separate user whose site data it has. */
  readonly identity: string | undefined;
  readonly environment: TabEnvironment;
  readonly snapshots = new SnapshotHistory();
  readonly events = new EventLog(() => ({
    pageUrl: this.page.url(),
    document: this.document,
    hasHadInput: this.#inputDocument === this.document,
  }));
  readonly logs = new TabLogs();
  readonly refs = new RefRegistry();
  readonly modals = new ModalState();
  /** See `TabFeature`. */
  readonly features: object[] = [];
  readonly #modalDelegates = new Set<(kind: 'dialog' | 'filechooser') => boolean>();
  #connection: Connection;
  #state: 'open' | 'crashed' | 'closed' = 'open';
  #title = '';
  #opener: Tab | undefined;
  #opened: { asked: string; landed: string } | undefined;
  #lastInput: Promise<unknown> = Promise.resolve();
  #inputDocument: number | undefined;
  #shared = false;
  #takenOver: ToolFailure | undefined;
  #earlierDocuments = 0;

  constructor(
    id: string,
    page: Page,
    owner: Tab['owner'],
    environment: TabEnvironment,
    opener?: Tab,
    identity?: string,
  ) {
    super();
    this.id = id;
    this.owner = owner;
    this.identity = identity;
    this.environment = { ...environment, redactor: environment.redactor.forPage(() => this.url) };
    this.#opener = opener;
    this.#connection = this.#connect(page);
    this.#applyControl();
  }

  get connection(): Connection {
    return this.#connection;
  }

  get page(): Page {
    return this.#connection.page;
  }

  get state(): 'open' | 'crashed' | 'closed' {
    return this.#state;
  }

  /** As of the last load or read. */
  get title(): string {
    return this.#title;
  }

  get opener(): Tab | undefined {
    return this.#opener;
  }

  /** The URL that it was opened at, and the one where that led. */
  get opened(): { asked: string; landed: string } | undefined {
    return this.#opened;
  }

  /** Where the page is, or failed to get to. */
  get url(): string {
    const url = this.page.url();
    return url.startsWith('chrome-error:') ? (this.#connection.activity.unreachable ?? url) : url;
  }

  /** Changes when the tab loads another document. */
  get document(): number {
    return this.#earlierDocuments + this.#connection.activity.document;
  }

  get isVisible(): boolean {
    return this.owner === 'agent' || this.#shared;
  }

  get isAgentInControl(): boolean {
    return this.isVisible && !this.#takenOver;
  }

  /** What waits for `handle_dialog`. */
  get modal(): Modal | undefined {
    return this.modals.current;
  }

  /** The modal, if it is one that stops the page's scripts. */
  get dialog(): Dialog | undefined {
    return this.modal?.kind === 'dialog' ? this.modal.dialog : undefined;
  }

  /** Why nothing can be done on the page now, if that is so. */
  get blocker(): ToolFailure | undefined {
    if (this.#state === 'closed') return new CallHalted('page_closed', `Page ${this.id} is closed.`);
    if (this.#state === 'crashed') {
      return new CallHalted('page_crashed', 'The page crashed. navigate_page with type "reload" brings it back.');
    }
    return this.#takenOver ?? (this.dialog && new DialogOpened());
  }

  /** For a feature that must follow the tab from its start. */
  attach(feature: object): void {
    this.features.push(feature);
  }

  /** The tab's feature of that class, which is attached on first use. */
  feature<Feature extends object>(kind: new (tab: Tab) => Feature): Feature {
    const known = this.features.find((each): each is Feature => each instanceof kind);
    const feature = known ?? new kind(this);
    if (!known) this.attach(feature);
    return feature;
  }

  /** Runs `follow` for the tab's page, and for each that replaces it. */
  onEachPage(follow: (connection: Connection) => void): void {
    follow(this.#connection);
    this.on('replaced', follow);
  }

  /** A URL that may be relative to the page, in full. */
  resolveUrl(url: string): string {
    const whole = parseUrl(url, this.url);
    if (!whole) throw invalidCall('This page has no URL for that one to be relative to. Give a whole URL.');
    return whole.href;
  }

  setShared(shared: boolean): void {
    if (this.owner === 'agent' || this.#shared === shared) return;
    this.#shared = shared;
    this.#applyControl();
    if (shared) return;
    this.events.clear();
    this.logs.clear();
    this.snapshots.forget();
    this.snapshots.dropCursors();
    this.emit('halt', new CallHalted('unknown_page', `The user has stopped sharing ${this.id}.`));
  }

  readonly report = (event: NewEvent): void => {
    if (this.isVisible) this.events.add(event);
  };

  /** Records that opening `url` led to where the tab is now. */
  noteOpenedAt(url: string): void {
    this.#opened = { asked: url, landed: this.url };
  }

  noteTitle(title: string): void {
    if (title === this.#title) return;
    this.#title = title;
    this.emit('changed', undefined);
  }

  /** Asks the browser, not the page, so it works on one that is stuck, and runs nothing in one that is private. */
  async refreshTitle(): Promise<void> {
    this.noteTitle(await this.#connection.title().catch(() => this.#title));
  }

  /** Call it when about to answer a modal: the tab no longer waits for it. */
  closeModal(modal: Modal): void {
    this.modals.close((each) => each === modal);
  }

  /** While `answers` says so, the agent's code deals with a modal, which then ends no call. Returns the undo. */
  delegateModals(answers: (kind: 'dialog' | 'filechooser') => boolean): () => void {
    this.#modalDelegates.add(answers);
    return () => this.#modalDelegates.delete(answers);
  }

  /** Remembers input on its way to the page, so that a person who takes over can wait for it. */
  trackInput(input: Promise<unknown>): void {
    this.#lastInput = input.catch(ignore);
    this.#inputDocument = this.document;
  }

  /** Ends the agent's work here, and resolves when the last of its input has arrived. */
  async yieldToPerson(reason: ToolFailure): Promise<void> {
    const earlier = this.#lastInput;
    this.#takenOver = reason;
    this.#applyControl();
    this.emit('halt', reason);
    if (!this.dialog) await Promise.all([earlier, this.#lastInput]);
  }

  returnToAgent(): void {
    this.#takenOver = undefined;
    this.#applyControl();
  }

  /** Puts a fresh page under the same id, and returns the old one. */
  replace(page: Page): Page {
    const old = this.#connection;
    this.#earlierDocuments = this.document + 1;
    this.#state = 'open';
    this.modals.close();
    old.dispose();
    this.#connection = this.#connect(page);
    this.emit('replaced', this.#connection);
    this.#applyControl();
    return old.page;
  }

  /** The opener is told when a popup closes, which is no news if the agent closes it. */
  forgetOpener(): void {
    this.#opener = undefined;
  }

  /** For a page that was told to close. A frozen browser never confirms it. */
  markClosed(): void {
    if (this.#state !== 'closed') this.#end('closed');
  }

  /** Leaves the page to its owner, with nothing of ours on it. */
  release(): void {
    this.setShared(false);
    this.#connection.dispose();
  }

  #end(state: 'crashed' | 'closed'): void {
    this.#state = state;
    this.modals.close();
    if (state === 'closed') this.emit('closed', undefined);
    this.emit('halt', this.blocker as ToolFailure);
  }

  #connect(page: Page): Connection {
    const connection = new Connection(page, this);
    connection.on('crash', () => this.#end('crashed'));
    connection.on('close', () => this.markClosed());
    connection.on('dialog', (dialog) => {
      this.modals.open({ kind: 'dialog', dialog });
      if (!this.#isDelegated('dialog')) this.emit('halt', new DialogOpened());
    });
    connection.on('dialogclosed', (dialog) => {
      this.modals.close((modal) => modal.kind === 'dialog' && modal.dialog === dialog);
    });
    connection.on('framenavigated', (frame) => {
      if (frame !== page.mainFrame()) return;
      this.modals.close(({ kind }) => kind === 'filechooser');
      this.emit('changed', undefined);
    });
    connection.on('domcontentloaded', () => this.refreshTitle());
    connection.disposables.add(() => page.off('filechooser', this.#onChooser));
    return connection;
  }

  /** Listening takes the file chooser from the person, so it is done only while the agent has the tab. */
  #applyControl(): void {
    this.page.off('filechooser', this.#onChooser);
    if (this.isAgentInControl) this.page.on('filechooser', this.#onChooser);
    this.emit('control', undefined);
  }

  readonly #onChooser = (chooser: FileChooser): void => {
    if (!this.#isDelegated('filechooser')) this.modals.open({ kind: 'filechooser', chooser });
    this.#connection.activity.met('chooser');
  };

  #isDelegated(kind: 'dialog' | 'filechooser'): boolean {
    return [...this.#modalDelegates].some((answers) => answers(kind));
  }
}
