import type { CdpTarget } from '../../browser/collectors/cdp-targets.js';
import { targetOf } from '../../browser/input/targets.js';
import { capture } from '../../browser/read/capture.js';
import { Operation } from '../../browser/tab/operation.js';
import type { Tab } from '../../browser/tab/tab.js';
import { Disposables } from '../../common/disposables.js';
import { deferred, ignore, untilAborted } from '../../common/waiting.js';
import { type ElementData, inspectElement } from './inspect-element.js';

const HIGHLIGHT = {
  showInfo: true,
  contentColor: { r: 111, g: 168, b: 220, a: 0.5 },
  paddingColor: { r: 147, g: 196, b: 125, a: 0.5 },
  marginColor: { r: 246, g: 178, b: 107, a: 0.5 },
};
/** A pseudo-element or a text stands for its element. */
const ANNOUNCE = `function(name) {
  const element = this instanceof Element ? this : (this.element ?? this.parentElement);
  element.dispatchEvent(new Event(name, { composed: true }));
}`;

interface Picked {
  session: CdpTarget;
  backendNodeId: number;
}

/** The pick that is under way in a tab. A new one takes its place. */
export class CurrentPick {
  cancel: (() => void) | undefined;
  signal: AbortSignal | undefined;
  /** Until this resolves, a click would still reach the page. */
  started: Promise<void> = Promise.resolve();
}

/** Lets the person click an element, which the page does not notice. Nothing if they press Escape, or a new pick begins. */
export async function pickElement(tab: Tab, css: string[], signal: AbortSignal): Promise<ElementData | undefined> {
  const operation = new Operation(tab, { signal, despiteTakeover: true });
  const started = deferred();
  tab.feature(CurrentPick).started = started.promise;
  try {
    const picked = await waitForPick(operation, started.resolve);
    if (!picked) return undefined;
    const { session, backendNodeId } = picked;
    const dispatchEvent = async (name: string): Promise<void> => {
      const { objectId = '' } = (await session.send('DOM.resolveNode', { backendNodeId })).object;
      await session.send('Runtime.callFunctionOn', {
        objectId,
        functionDeclaration: ANNOUNCE,
        arguments: [{ value: name }],
      });
      await session.send('Runtime.releaseObject', { objectId });
    };
    const target = await targetOf(operation, { dispatchEvent });
    if (!target) throw new Error('That element has left the page, or is in a frame that the agent may not see.');
    return await inspectElement(operation, target, css);
  } finally {
    started.resolve();
    operation.end();
  }
}

async function waitForPick(operation: Operation, onStarted: () => void): Promise<Picked | undefined> {
  const { tab } = operation;
  const pick = deferred<Picked | undefined>();
  const disposables = new Disposables();
  const cancel = (): void => {
    disposables.dispose();
    pick.resolve(undefined);
  };
  const current = tab.feature(CurrentPick);
  current.cancel?.();
  current.cancel = cancel;
  // Reading the page finds its frames. One in another process has an overlay of its own.
  await capture(operation);
  const { session: main, worlds } = await operation.link();
  if (current.cancel !== cancel) return undefined;
  try {
    const starts: Promise<unknown>[] = [];
    for (const session of new Set([main, ...worlds.children.map((world) => world.session)])) {
      const onPick = ({ backendNodeId }: { backendNodeId: number }): void => pick.resolve({ session, backendNodeId });
      const start = (): Promise<unknown> => {
        session.send('DOM.enable').catch(ignore);
        session.send('Overlay.enable').catch(ignore);
        return session
          .send('Overlay.setInspectMode', { mode: 'searchForNode', highlightConfig: HIGHLIGHT })
          .catch(ignore);
      };
      session.on('Overlay.inspectNodeRequested', onPick).on('Overlay.inspectModeCanceled', cancel);
      session.on('Page.domContentEventFired', start);
      disposables.add(() => {
        session.off('Overlay.inspectNodeRequested', onPick).off('Overlay.inspectModeCanceled', cancel);
        session.off('Page.domContentEventFired', start);
        session.send('Overlay.setInspectMode', { mode: 'none', highlightConfig: {} }).catch(ignore);
        session.send('Overlay.disable').catch(ignore);
        session.send('DOM.disable').catch(ignore);
      });
      starts.push(start());
    }
    void Promise.all(starts).then(onStarted);
    return await untilAborted(pick.promise, operation.signal);
  } finally {
    disposables.dispose();
  }
}
