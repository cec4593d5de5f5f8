import type { Dialog, FileChooser, Page } from 'playwright-core';
import { Emitter } from '../../common/emitter.js';
import { ToolFailure } from '../../common/failure.js';
import { SnapshotHistory } from '../../snapshot/view.js';
import { RefRegistry } from '../frames/ref-registry.js';
import { Connection } from './connection.js';
import type { TabEnvironment } from './environment.js';
import { EventLog, type NewEvent } from './event-log.js';

export type { Page };

/** Ends whatever is waiting on a page that a dialog has stopped. */
export class DialogOpened extends ToolFailure {
  constructor(content?: string) {
    super('dialog_open', 'A dialog is waiting on this page. Answer it with handle_dialog first.', { content });
  }
}

interface TabEvents {
  /** Nothing that waits on the page will get its answer. */
  halt: ToolFailure;
  closed: undefined;
  /** Its address or title. */
  changed: undefined;
}

/** A page with an id, an owner, and a memory of what the model has been shown of it. */
export class Tab extends Emitter<TabEvents> {
  readonly id: string;
  readonly owner: 'agent' | 'person';
  readonly environment: TabEnvironment;
  readonly snapshots = new SnapshotHistory();
  readonly events = new EventLog();
  readonly refs = new RefRegistry();
  opener: Tab | undefined;
  /** The address that it was opened at, and the one where that led. */
  opened: { asked: string; landed: string } | undefined;
  dialog: Dialog | undefined;
  chooser: FileChooser | undefined;
  /** Set while the agent's code listens for these itself, so that they do not end its call. */
  answeredElsewhere: ((kind: 'dialog' | 'filechooser') => boolean) | undefined;
  lastInput: Promise<unknown> = Promise.resolve();
  /** As of the last load or reading. */
  title = '';
  state: 'open' | 'crashed' | 'closed' = 'open';
  #connection: Connection;
  #shared = false;
  #takenOver: ToolFailure | undefined;
  #earlierDocuments = 0;

  constructor(id: string, page: Page, owner: Tab['owner'], environment: TabEnvironment) {
    super();
    this.id = id;
    this.owner = owner;
    this.environment = environment;
    this.#connection = this.#connect(page);
    this.#interceptChoosers();
  }

  get connection(): Connection {
    return this.#connection;
  }

  get page(): Page {
    return this.#connection.page;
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

  /** Whether the agent knows of this tab. */
  get isVisible(): boolean {
    return this.owner === 'agent' || this.#shared;
  }

  set shared(shared: boolean) {
    if (this.owner === 'agent' || this.#shared === shared) return;
    this.#shared = shared;
    this.#interceptChoosers();
    if (shared) return;
    this.events.clear();
    this.snapshots.forget();
    this.snapshots.dropCursors();
    this.emit('halt', new ToolFailure('unknown_page', `The user has stopped sharing ${this.id}.`));
  }

  /** Puts an event into the next result on this page. */
  readonly report = (event: NewEvent): void => {
    if (this.isVisible) this.events.add(event, this.page.url());
  };

  /** Why nothing can be done on the page now, if that is so. */
  get blocker(): ToolFailure | undefined {
    if (this.state === 'closed') return new ToolFailure('page_closed', `Page ${this.id} is closed.`);
    if (this.state === 'crashed') {
      return new ToolFailure('page_crashed', 'The page crashed. navigate_page with type "reload" brings it back.');
    }
    return this.#takenOver ?? (this.dialog && new DialogOpened());
  }

  /** Asks the browser, not the page, so it works on one that is stuck, and runs nothing in one that is private. */
  async refreshTitle(): Promise<void> {
    const title = await this.#connection.title().catch(() => this.title);
    if (title === this.title) return;
    this.title = title;
    this.emit('changed', undefined);
  }

  /** Hands the dialog to whoever is about to answer it. */
  takeDialog(): Dialog | undefined {
    const { dialog } = this;
    this.dialog = undefined;
    return dialog;
  }

  /** Ends the agent's work here, and resolves when the last of its input has arrived. */
  async yieldToPerson(reason: ToolFailure): Promise<void> {
    this.#takenOver = reason;
    this.#interceptChoosers();
    this.emit('halt', reason);
    if (!this.dialog) await this.lastInput;
  }

  returnToAgent(): void {
    this.#takenOver = undefined;
    this.#interceptChoosers();
  }

  /** Listening takes the file chooser from the person, so it is done only while the agent has the tab. */
  #interceptChoosers(): void {
    this.page.off('filechooser', this.#onChooser);
    if (this.isVisible && !this.#takenOver) this.page.on('filechooser', this.#onChooser);
  }

  /** Puts a fresh page under the same id, and returns the old one. */
  replace(page: Page): Page {
    const old = this.page;
    this.#earlierDocuments = this.document + 1;
    this.state = 'open';
    this.dialog = undefined;
    this.chooser = undefined;
    this.#connection = this.#connect(page);
    this.#interceptChoosers();
    return old;
  }

  #connect(page: Page): Connection {
    const whileCurrent =
      <Value>(listener: (value: Value) => void) =>
      (value: Value): void => {
        if (this.page === page) listener(value);
      };
    const end = (state: 'crashed' | 'closed'): void => {
      this.state = state;
      this.dialog = undefined;
      this.chooser = undefined;
      if (state === 'closed') this.emit('closed', undefined);
      this.emit('halt', this.blocker as ToolFailure);
    };
    page.on(
      'crash',
      whileCurrent(() => end('crashed')),
    );
    page.on(
      'close',
      whileCurrent(() => end('closed')),
    );
    page.on('dialog', whileCurrent(this.onDialog));
    page.on('dialogclosed', (dialog) => {
      if (this.dialog === dialog) this.dialog = undefined;
    });
    page.on('framenavigated', (frame) => {
      if (frame !== page.mainFrame()) return;
      this.chooser = undefined;
      this.emit('changed', undefined);
    });
    page.on('domcontentloaded', () => this.refreshTitle());
    return new Connection(page, this.environment, () => (this.isVisible ? this.report : undefined));
  }

  readonly onDialog = (dialog: Dialog): void => {
    this.dialog = dialog;
    if (!this.answeredElsewhere?.('dialog')) this.emit('halt', new DialogOpened());
  };

  readonly #onChooser = (chooser: FileChooser): void => {
    if (!this.answeredElsewhere?.('filechooser')) this.chooser = chooser;
    this.#connection.activity.met('chooser');
  };
}
