import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Disposables } from '../../common/disposables.js';
import { messageOf } from '../../common/failure.js';
import type { LiveFrame, LiveInput, LivePrompt } from '../../common/live-view-protocol.js';
import { ignore } from '../../common/waiting.js';
import { validate } from '../../policy/validation.js';
import { listenersOn } from '../tab/page-listeners.js';
import type { Tab } from '../tab/tab.js';
import { ActiveView } from './active-view.js';
import { bringToFront } from './bring-to-front.js';
import { InputForwarder, inputSchema } from './input-forwarder.js';
import { LiveViewPrompts } from './prompts.js';

/** The options of `session.liveView`. */
export interface LiveViewOptions {
  /** Called at once, and whenever the page paints. While a returned promise is pending, frames give way to the newest. */
  onFrame(frame: LiveFrame): unknown;
  /** Called when a dialog, a list, a picker or a file chooser opens, and with nothing when it has closed. */
  onPrompt?(prompt: LivePrompt | undefined): unknown;
  /** Called with the text that a `copy` or `cut` has taken, for the person's clipboard. */
  onCopy?(text: string): unknown;
  /** Called once, when the view, its page or the session has closed. */
  onClose?(): void;
  /** JPEG quality from 1 to 100; 80 by default. */
  quality?: number;
  /** Pictures are scaled down to fit these. */
  maxWidth?: number;
  maxHeight?: number;
}

/** A page shown in the host's own panel. It is the person's window: no policy applies, and nothing is masked. */
export interface LiveView extends AsyncDisposable {
  /** Inputs reach the page in the order of the calls. Rejects one that is malformed, so it can come straight from a client. */
  input(input: LiveInput): Promise<void>;
  /** Also lets go of any key or button that is still held. */
  close(): Promise<void>;
}

interface ViewHost {
  onError(error: unknown): void;
  /** Hears of each input, which resolves when the page has taken it. */
  onInput(input: Promise<void>): void;
  /** Resolves when input may go to the page. */
  whenReady(): Promise<void>;
  closed: AbortSignal;
}

const RETRY_MS = 50;

const size = z.number().int().positive().optional();
const callback = z.custom((value) => typeof value === 'function', 'expected a function');
const optionsSchema = z.object({
  onFrame: callback,
  onClose: callback.optional(),
  onPrompt: callback.optional(),
  onCopy: callback.optional(),
  quality: z.number().int().min(1).max(100).default(80),
  maxWidth: size,
  maxHeight: size,
});

/** Streams a page's frames out and the person's input in. What a callback throws goes to `onError`. */
export async function openLiveView(
  tab: Tab,
  options: LiveViewOptions,
  { onError, onInput, whenReady, closed: sessionClosed }: ViewHost,
): Promise<LiveView> {
  const { quality, maxWidth, maxHeight } = validate(optionsSchema, options, 'options for a live view');
  const { page } = tab;
  // A session of its own, since Playwright's screencast serves one viewer for each page.
  const session = await page
    .context()
    .newCDPSession(page)
    .catch((cause: unknown) => {
      throw new Error(`Page ${tab.id} has closed, so it cannot be viewed. Choose another tab.`, { cause });
    });
  const tell = (callback: () => unknown): Promise<unknown> => (async () => callback())().catch(onError);
  const prompts = new LiveViewPrompts(tab, (prompt) => closed || tell(() => options.onPrompt?.(prompt)));
  const active = tab.feature(ActiveView);
  const forwarder = new InputForwarder(page, session, prompts, {
    onCopy: (text) => text && tell(() => options.onCopy?.(text)),
    whenReady,
    async beforePress(mayOpenField): Promise<void> {
      if (!closed) await active.enter(prompts);
      if (mayOpenField) await bringToFront(page, session).catch(ignore);
    },
  });
  const release = (): Promise<void> => forwarder.perform({ type: 'release' }).catch(ignore);
  const disposables = new Disposables();
  let closed = false;
  let newest: LiveFrame | undefined;
  let showing = false;

  async function show(frame: LiveFrame): Promise<void> {
    newest = frame;
    if (showing) return;
    showing = true;
    while (newest && !closed) {
      const next = newest;
      newest = undefined;
      await tell(() => options.onFrame(next));
    }
    showing = false;
  }

  async function start(): Promise<void> {
    while (!closed) {
      try {
        await session.send('Page.startScreencast', { format: 'jpeg', quality, maxWidth, maxHeight });
        return;
      } catch (error) {
        if (closed || page.isClosed()) return;
        // Chromium refuses while the page is between two documents.
        if (!messageOf(error).includes('Not attached to an active page')) return onError(error);
        await sleep(RETRY_MS);
      }
    }
  }

  async function close(): Promise<void> {
    if (closed) return;
    closed = true;
    disposables.dispose();
    active.leave(prompts);
    sessionClosed.removeEventListener('abort', close);
    // Input that still waits goes in first. Not awaited: a page that hangs takes none.
    release()
      .then(() => session.detach())
      .catch(ignore);
    session.send('Page.stopScreencast').catch(ignore);
    await tell(() => options.onClose?.());
  }

  session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
    session.send('Page.screencastFrameAck', { sessionId }).catch(ignore);
    void show({ data, mediaType: 'image/jpeg', width: metadata.deviceWidth, height: metadata.deviceHeight });
  });
  const on = listenersOn(page, disposables);
  on('close', close);
  on('dialog', (dialog) => {
    prompts.showDialog(dialog);
    forwarder.noteDialog();
  });
  on('dialogclosed', () => {
    if (!tab.dialog) prompts.closeDialog();
    // The key or button that raised it was let go meanwhile.
    void release();
  });
  on('framenavigated', (frame) => frame === page.mainFrame() && prompts.closeField());
  if (tab.dialog) prompts.showDialog(tab.dialog);
  sessionClosed.addEventListener('abort', close);
  // Not awaited: while the page shows a dialog, the frames must wait but the host need not.
  void start();

  return {
    async input(input): Promise<void> {
      if (closed) throw new Error('This live view is closed.');
      const performed = forwarder.perform(validate(inputSchema, input, 'input for a live view') as LiveInput);
      onInput(performed);
      await performed;
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
