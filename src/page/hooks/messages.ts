import { intercept, interceptGetter, interceptNew, listen } from './intercept.js';
import type { Recorder } from './recorder.js';
import { describeRequest } from './requests.js';

/** The protocol or path of a dev server's socket for hot updates, which answers saves and never the page. */
const HOT_UPDATES =
  /^vite-(?:hmr|ping)$|^\w+:\/\/[^/]+\/(?:_next\/[\w-]*hmr|ng-cli-ws|livereload|__webpack_hmr|__reload__)/;

/** Follows what a page asks of sockets, workers, ports and event streams, and the tasks that it posts to itself. Call what it returns when a write has been answered. */
export function watchMessages(recorder: Recorder): () => void {
  const ids = new WeakMap<EventTarget, number>();
  const twins = new WeakMap<EventTarget, MessagePort>();
  /** For each port that this document listens to, the tasks on their way to it. */
  const tasks = new WeakMap<EventTarget, number[]>();
  const forUpdates = new WeakSet<EventTarget>();
  const unused = new WeakSet<EventTarget>();
  const fromServers = new Set<WebSocket | EventSource>();
  let lastHeard: Event | undefined;

  function hear(event: Event): void {
    const peer = event.currentTarget;
    if (event === lastHeard || !peer || !ids.has(peer)) return;
    lastHeard = event;
    const task = tasks.get(peer)?.shift();
    recorder.run(task ?? ids.get(peer) ?? 0, task ? 'done' : 'again', true);
  }

  function follow(peer: EventTarget): number {
    const id = ids.get(peer) ?? recorder.newId();
    if (ids.has(peer)) return id;
    ids.set(peer, id);
    listen(peer, 'message', hear, true);
    listen(peer, peer instanceof WebSocket ? 'close' : 'error', () => recorder.run(id, 'failed'), true);
    return id;
  }

  const expect = (peer: EventTarget, who: string): void =>
    void recorder.begin(
      'message',
      { label: `${who} has not answered`, mayAcknowledge: peer instanceof WebSocket },
      follow(peer),
    );

  function open(peer: EventTarget, who: string): void {
    unused.add(peer);
    expect(peer, who);
  }

  function send(owner: object, method: string, who: string): void {
    intercept(owner as EventTarget, method, (proceed, _args, peer) => {
      const result = proceed();
      const twin = twins.get(peer);
      const queue = twin && tasks.get(twin);
      if (queue) queue.push(recorder.begin('task'));
      else if (!forUpdates.has(peer)) {
        // What comes from now on answers a message, and not the opening.
        if (unused.delete(peer)) recorder.cancel(ids.get(peer));
        expect(peer, who);
      }
      return result;
    });
  }

  function close(owner: object, method: string): void {
    intercept(owner as EventTarget, method, (proceed, _args, peer) => {
      recorder.cancel(ids.get(peer));
      for (const queue of [tasks.get(peer), tasks.get(twins.get(peer) ?? peer)]) {
        while (queue?.length) recorder.cancel(queue.shift());
      }
      tasks.delete(peer);
      return proceed();
    });
  }

  send(WebSocket.prototype, 'send', 'a WebSocket');
  send(Worker.prototype, 'postMessage', 'a worker');
  send(MessagePort.prototype, 'postMessage', 'a worker or frame');
  close(Worker.prototype, 'terminate');
  for (const { prototype } of [WebSocket, EventSource, MessagePort]) close(prototype, 'close');
  interceptNew('WebSocket', (socket: WebSocket, args) => {
    const protocol = args[1];
    const isForUpdates = HOT_UPDATES.test(socket.url) || (typeof protocol === 'string' && HOT_UPDATES.test(protocol));
    if (isForUpdates) forUpdates.add(socket);
    else {
      open(socket, 'a WebSocket');
      fromServers.add(socket);
    }
  });
  interceptNew('Worker', (worker: Worker) => open(worker, 'a worker'));
  interceptNew('SharedWorker', ({ port }: SharedWorker) => void follow(port));
  interceptNew('EventSource', (source: EventSource) => {
    recorder.begin('message', { ...describeRequest('GET', source.url), mayAcknowledge: true }, follow(source));
    if (!HOT_UPDATES.test(source.url)) fromServers.add(source);
  });
  interceptNew('MessageChannel', ({ port1, port2 }: MessageChannel) => {
    twins.set(port1, port2).set(port2, port1);
    follow(port1);
    follow(port2);
  });
  for (const key of ['onmessage', 'start']) {
    intercept(MessagePort.prototype, key, (proceed, _args, port) => {
      if (twins.has(port) && !tasks.has(port)) tasks.set(port, []);
      follow(port);
      return proceed();
    });
  }
  // A named event of a stream reaches no listener of ours, and the page's own listener may come first.
  interceptGetter(MessageEvent.prototype, 'data', (proceed, _args, event) => {
    const data = proceed();
    hear(event);
    return data;
  });
  return () => {
    for (const peer of fromServers) {
      if (peer.readyState > peer.OPEN) fromServers.delete(peer);
      else
        recorder.begin('message', { label: 'the server may still push the outcome', followsWrite: true }, follow(peer));
    }
  };
}
