import { unescape as percentDecode } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame } from 'playwright-core';
import { parseUrl } from '../../common/url.js';
import { ignore, withTimeout } from '../../common/waiting.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import type { TabFeature } from '../tab/feature.js';
import { saveFile } from '../tab/save-file.js';
import type { Tab } from '../tab/tab.js';
import { isPdf, MAX_PDF_BYTES, type PdfContent, PROBLEMS, unreadable } from './content.js';
import { extractText } from './extract.js';
import { asSnapshot } from './format.js';

const POLL_MS = 50;
/** The viewer gets this many times the action's deadline to load. */
const LOAD_ALLOWANCE = 2;

/** The parts of Chromium's viewer that are used here. They are no public API, so there is a fallback. */
interface ViewerElement extends Element {
  loadState_?: 'loading' | 'success' | 'failed';
  showPasswordDialog_?: boolean;
  currentController: {
    getSaveDataBlock(
      type: 'ORIGINAL',
      offset: number,
      size: number,
    ): Promise<{ dataToSave: ArrayBuffer; totalFileSize: number }>;
  };
}

type Outcome = { dataUrl: string } | { problem: Parameters<typeof unreadable>[0] };

/** Reads the PDFs that the browser's own viewer shows. */
export class ViewedPdfs implements TabFeature {
  readonly #tab: Tab;
  readonly #readings = new WeakMap<IsolatedWorld, Promise<PdfContent | undefined>>();

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  async readEmptyDocument(world: IsolatedWorld): Promise<string> {
    if (world.url.startsWith('about:') || !this.#tab.environment.mayShow(world.url)) return '';
    const reading =
      this.#readings.get(world) ??
      world.call('contentType').then((type) => (type === 'application/pdf' ? load(this.#tab, world) : undefined));
    this.#readings.set(world, reading);
    const content = await reading;
    // The viewer may only have been slow.
    if (content?.problems.includes(PROBLEMS.unavailable)) this.#readings.delete(world);
    return content ? asSnapshot(content) : '';
  }
}

async function load(tab: Tab, world: IsolatedWorld): Promise<PdfContent> {
  const { environment } = tab;
  const outcome = await findFile(tab, world.url);
  if ('problem' in outcome) return unreadable(outcome.problem);
  const bytes = Buffer.from(outcome.dataUrl.slice(outcome.dataUrl.indexOf(',') + 1), 'base64');
  if (!isPdf(bytes)) return unreadable('unavailable');
  // The agent cannot reach the viewer's own button. A person can, and did not ask for a copy.
  if (tab.owner === 'agent' && !world.owner) {
    tab.report(await saveFile({ name: fileName(world.url), url: world.url, read: async () => [bytes] }, environment));
  }
  return extractText(bytes, environment.limits);
}

/** The viewer has the very bytes that it shows. A second request cannot get a POST's answer or a revoked blob. */
async function findFile(tab: Tab, url: string): Promise<Outcome> {
  const ms = tab.environment.limits.actionTimeoutMs * LOAD_ALLOWANCE;
  const end = performance.now() + ms;
  const take = (frame: Frame | undefined): Promise<Outcome | undefined> | undefined =>
    frame && withTimeout(frame.evaluate(takeFile, MAX_PDF_BYTES), ms, ignore);
  const frames = (): Frame[] => tab.page.frames().filter((frame) => frame.url() === url);
  const isViewer = (frame: Frame): boolean => frame.url().startsWith('chrome-extension:');
  try {
    while (performance.now() < end && frames().length > 0) {
      const outcome = await take(
        frames()
          .flatMap((frame) => frame.childFrames())
          .find(isViewer),
      );
      if (outcome) return outcome;
      await sleep(POLL_MS);
    }
  } catch {
    // Another version of the viewer.
  }
  return (await take(frames()[0])?.catch(ignore)) ?? { problem: 'unavailable' };
}

/** Runs in the viewer's frame, where it gives nothing until that has loaded, or else in the PDF's own frame. */
async function takeFile(maxBytes: number): Promise<Outcome | undefined> {
  const parts: (ArrayBuffer | Blob)[] = [];
  if (location.protocol === 'chrome-extension:') {
    const viewer = document.querySelector<ViewerElement>('#viewer');
    if (viewer?.showPasswordDialog_) return { problem: 'encrypted' };
    if (viewer?.loadState_ === 'failed') return { problem: 'damaged' };
    if (viewer?.loadState_ !== 'success') return undefined;
    // The first block has a size of the viewer's choice, and no later one may be larger.
    for (let offset = 0, size = 0, total = 1; offset < total; size = Math.min(size, total - offset)) {
      const { dataToSave, totalFileSize } = await viewer.currentController.getSaveDataBlock('ORIGINAL', offset, size);
      if (totalFileSize > maxBytes) return { problem: 'tooLarge' };
      if (dataToSave.byteLength === 0) throw new Error('The viewer gave no data.');
      parts.push(dataToSave);
      size = dataToSave.byteLength;
      offset += size;
      total = totalFileSize;
    }
  } else parts.push(await (await fetch(location.href, { cache: 'force-cache' })).blob());

  const file = new Blob(parts);
  if (file.size > maxBytes) return { problem: 'tooLarge' };
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = (): void => resolve({ dataUrl: String(reader.result) });
    reader.readAsDataURL(file);
  });
}

function fileName(url: string): string {
  const last = parseUrl(url)?.pathname.split('/').at(-1) ?? '';
  return `${percentDecode(last).replace(/\.pdf$/i, '') || 'document'}.pdf`;
}
