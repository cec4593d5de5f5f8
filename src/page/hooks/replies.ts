import { intercept, interceptNew, listen } from './intercept.js';
import type { Cause, Patience, PendingWork } from './pending-work.js';

/** Many messages get no reply at all, so one is awaited for long only while the page says that it is busy. */
const PATIENCE: Patience = { usual: 400, busy: 2900, splash: true };

/** Follows what a page asks of a WebSocket, a worker or a shared worker. */
export function watchReplies(pendingWork: PendingWork): void {
  const awaited = new WeakMap<EventTarget, Cause>();
  const sharedWorkerPorts = new WeakSet<MessagePort>();

  function onReply(this: EventTarget): void {
    if (awaited.has(this)) pendingWork.arrive(awaited.get(this));
    awaited.delete(this);
  }

  function expectReply(peer: EventTarget, signature: string): void {
    pendingWork.finish(awaited.get(peer));
    awaited.set(peer, pendingWork.start('message', signature, PATIENCE));
    listen(peer, 'message', onReply, true);
  }

  function send(proceed: () => unknown, _args: unknown[], peer: EventTarget): unknown {
    const result = proceed();
    expectReply(peer, 'reply');
    return result;
  }

  intercept(WebSocket.prototype, 'send', send);
  intercept(Worker.prototype, 'postMessage', send);
  intercept(MessagePort.prototype, 'postMessage', (proceed, args, port) =>
    sharedWorkerPorts.has(port) ? send(proceed, args, port) : proceed(),
  );
  interceptNew('SharedWorker', (worker: SharedWorker) => void sharedWorkerPorts.add(worker.port));
  interceptNew('WebSocket', (socket: WebSocket) => {
    expectReply(socket, 'greeting');
    listen(socket, 'close', onReply, true);
  });
}
