import { EventEmitter } from 'node:events';
import type { CDPSession } from 'playwright-core';
import { type Deferred, deferred, ignore } from '../../common/waiting.js';

/** A CDP session on a page, on one of its cross-process frames, or on one of its workers. */
export type CdpTarget = Pick<CDPSession, 'send' | 'on' | 'off'>;

declare const anySession: CDPSession;
/** What a CDP command returns. Playwright does not export its protocol types. */
export type CdpResult<Method extends Parameters<CDPSession['send']>[0]> = Awaited<
  ReturnType<typeof anySession.send<Method>>
>;

export interface ChildTargetInfo {
  targetId: string;
  type: string;
  /** False for one that was running before we attached. */
  isNew: boolean;
}

/**
 * Calls `onTarget` for each cross-process frame and dedicated worker below `parent`, at any depth. A new one is held
 * until `onTarget` has returned, so that its first request is not missed. A target emits `close` when it goes.
 */
export function followChildTargets(
  parent: CdpTarget,
  onTarget: (target: CdpTarget, info: ChildTargetInfo) => void,
): void {
  const sessionFor = nestedSessions(parent);
  parent.on('Target.attachedToTarget', ({ sessionId, targetInfo: { targetId, type }, waitingForDebugger }) => {
    const child = sessionFor(sessionId);
    onTarget(child, { targetId, type, isNew: waitingForDebugger });
    followChildTargets(child, onTarget);
    child.send('Runtime.runIfWaitingForDebugger').catch(ignore);
  });
  const filter = [{ type: 'iframe' }, { type: 'worker' }];
  parent
    .send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: false, filter })
    .catch(ignore);
}

/** Gives a function that attaches to any target of the browser, even one that Playwright does not know of yet. */
export function attachToTargets(browser: CdpTarget): (targetId: string) => Promise<CdpTarget> {
  const sessionFor = nestedSessions(browser);
  return async (targetId) =>
    sessionFor((await browser.send('Target.attachToTarget', { targetId, flatten: false })).sessionId);
}

function nestedSessions(parent: CdpTarget): (sessionId: string) => CdpTarget {
  const children = new Map<string, NestedSession>();
  parent.on('Target.receivedMessageFromTarget', ({ sessionId, message }) => children.get(sessionId)?.receive(message));
  parent.on('Target.detachedFromTarget', ({ sessionId }) => {
    children.get(sessionId)?.close();
    children.delete(sessionId);
  });
  parent.on('close', () => {
    for (const child of children.values()) child.close();
  });
  return (sessionId) => {
    const nested = new NestedSession(parent, sessionId);
    children.set(sessionId, nested);
    return nested as unknown as CdpTarget;
  };
}

/** A session whose messages travel inside its parent's. Playwright drops those of a flat session that it did not make. */
class NestedSession extends EventEmitter {
  readonly #parent: CdpTarget;
  readonly #sessionId: string;
  readonly #calls = new Map<number, Deferred<unknown>>();
  #lastId = 0;

  constructor(parent: CdpTarget, sessionId: string) {
    super();
    this.#parent = parent;
    this.#sessionId = sessionId;
  }

  send(method: string, params?: object): Promise<unknown> {
    const id = ++this.#lastId;
    const call = deferred<unknown>();
    this.#calls.set(id, call);
    const message = JSON.stringify({ id, method, params });
    this.#parent.send('Target.sendMessageToTarget', { sessionId: this.#sessionId, message }).catch(call.reject);
    return call.promise.finally(() => this.#calls.delete(id));
  }

  receive(message: string): void {
    const { id, method, params, result, error } = JSON.parse(message);
    if (method) this.emit(method, params);
    else if (error) this.#calls.get(id)?.reject(new Error(error.message));
    else this.#calls.get(id)?.resolve(result);
  }

  close(): void {
    for (const call of this.#calls.values()) call.reject(new Error('The frame or worker has been closed.'));
    this.emit('close');
  }
}
