import type { CDPSession, Download } from 'playwright-core';
import { Emitter } from '../../common/emitter.js';
import { ignore } from '../../common/waiting.js';
import { isOwnerContext } from '../launch/borrowed.js';
import type { Connection } from './connection.js';
import type { NewEvent } from './event-log.js';
import { saveFile, tooLarge } from './save-file.js';
import type { Tab } from './tab.js';

interface DownloadEvents {
  /** A download that the agent will hear of. It counts as under way until the work given to `waitUntil` has ended too. */
  started: { download: Download; waitUntil(work: Promise<unknown>): void };
}

const outcomes = new WeakMap<Download, Promise<NewEvent>>();

/** How the saving went. Playwright's own copy is deleted then, so the download itself can no longer tell. */
export function outcomeOf(download: Download): Promise<NewEvent> | undefined {
  return outcomes.get(download);
}

/** Saves a tab's downloads, and reports how each went. */
export class Downloads extends Emitter<DownloadEvents> {
  readonly #tab: Tab;
  readonly #underway = new Set<Download>();
  readonly #oversized = new WeakSet<Download>();

  constructor(tab: Tab) {
    super();
    this.#tab = tab;
    tab.onEachPage((connection) => {
      connection.on('download', (download) => this.#receive(download, connection));
      connection.events.on('linked', (session) => this.#limitSize(session, connection));
    });
  }

  async #receive(download: Download, { page, activity }: Connection): Promise<void> {
    const isPrivate = !this.#tab.isVisible;
    // A file from a borrowed browser's own private tab is its owner's, so it is left alone.
    if (isPrivate && isOwnerContext(page.context())) return;
    this.#underway.add(download);
    activity.start(download, `the download of ${download.suggestedFilename()}`);
    activity.met('download');
    activity.met('popup');
    const saving = this.#save(download, isPrivate);
    outcomes.set(download, saving);
    const work: Promise<unknown>[] = [isPrivate ? saving : saving.then(this.#tab.report)];
    if (!isPrivate) this.emit('started', { download, waitUntil: (more) => void work.push(more) });
    await Promise.all(work);
    this.#underway.delete(download);
    activity.finish(download);
  }

  async #save(download: Download, isPrivate: boolean): Promise<NewEvent> {
    const { environment } = this.#tab;
    const read = async (): Promise<AsyncIterable<Buffer>> => {
      const failure = await download.failure();
      if (!failure) return download.createReadStream();
      throw new Error(this.#oversized.has(download) ? tooLarge(environment) : `the transfer broke off (${failure})`);
    };
    const source = { name: download.suggestedFilename(), url: download.url(), isPrivate, read };
    const event = await saveFile(source, environment);
    if (isPrivate) environment.onPrivateDownload({ text: event.text, path: event.path });
    download.delete().catch(ignore);
    return event;
  }

  /** Cancels a transfer that has outgrown the limit, before it fills the disk. Only CDP tells how far one has got. */
  #limitSize(session: CDPSession, { page, activity }: Connection): void {
    const urls = new Map<string, string>();
    const downloadsOf = (guid: string): Download[] =>
      [...this.#underway].filter((download) => download.page() === page && download.url() === urls.get(guid));
    session.on('Page.downloadWillBegin', ({ guid, url }) => {
      urls.set(guid, url);
      if (downloadsOf(guid).length === 0) activity.expect('download');
    });
    session.on('Page.downloadProgress', ({ guid, state, receivedBytes, totalBytes }) => {
      if (Math.max(receivedBytes, totalBytes) > this.#tab.environment.limits.downloadBytes) {
        for (const download of downloadsOf(guid)) {
          this.#oversized.add(download);
          download.cancel().catch(ignore);
        }
      }
      if (state !== 'inProgress') urls.delete(guid);
    });
  }
}
