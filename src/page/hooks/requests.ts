import { intercept, listen } from './intercept.js';
import type { Cause, PendingWork } from './pending-work.js';

/** A long poll and a slow answer look alike, so the address is all there is to tell them apart by. */
const LONG_POLL = /(?:\b|_|long)(?:poll|polling|comet|longpoll)(?:\b|_)/i;
const LONG_POLL_PATIENCE_MS = 700;
const CHUNK_PATIENCE_MS = 400;
const REPLY_PATIENCE_MS = 400;

const { construct } = Reflect;

export function watchRequests(pendingWork: PendingWork): void {
  function startRequest(address: unknown, body: unknown): Cause {
    const path = `${address instanceof Request ? address.url : address}`.replace(/\?.*/, '');
    const patience = LONG_POLL.test(path) ? LONG_POLL_PATIENCE_MS : Number.POSITIVE_INFINITY;
    return pendingWork.start('request', `${path} ${typeof body === 'string' ? body.length : ''}`, patience);
  }

  intercept(window, 'fetch', (proceed, args) =>
    pendingWork.follow(proceed(), startRequest(args[0], (args[1] as RequestInit | undefined)?.body)),
  );
  for (const method of ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData']) {
    intercept(Response.prototype, method, (proceed, _args, response) =>
      pendingWork.follow(proceed(), startRequest(`body of ${response.url}`, undefined)),
    );
  }
  intercept(ReadableStreamDefaultReader.prototype, 'read', (proceed) =>
    pendingWork.follow(proceed(), pendingWork.start('request', 'chunk', CHUNK_PATIENCE_MS)),
  );

  const exchanges = new WeakMap<XMLHttpRequest, { address?: unknown; cause?: Cause }>();
  function onProgress(this: XMLHttpRequest): void {
    if (this.readyState === 4) pendingWork.arrive(exchanges.get(this)?.cause);
  }
  intercept(XMLHttpRequest.prototype, 'open', (proceed, args, request) => {
    pendingWork.finish(exchanges.get(request)?.cause);
    exchanges.set(request, { address: args[1] });
    // Capturing, and on each event, so that the cause is set before any of the page's own listeners runs.
    listen(request, 'readystatechange', onProgress, true);
    listen(request, 'load', onProgress, true);
    listen(request, 'loadend', onProgress, true);
    return proceed();
  });
  intercept(XMLHttpRequest.prototype, 'send', (proceed, args, request) => {
    const result = proceed();
    const exchange = exchanges.get(request);
    if (exchange && request.readyState !== 4) exchange.cause = startRequest(exchange.address, args[0]);
    return result;
  });

  const awaitingReply = new WeakMap<EventTarget, Cause>();
  function onReply(this: EventTarget): void {
    if (awaitingReply.has(this)) pendingWork.arrive(awaitingReply.get(this));
    awaitingReply.delete(this);
  }
  function expectReply(proceed: () => unknown, _args: unknown[], peer: EventTarget): unknown {
    const result = proceed();
    pendingWork.finish(awaitingReply.get(peer));
    awaitingReply.set(peer, pendingWork.start('message', 'reply', REPLY_PATIENCE_MS));
    listen(peer, 'message', onReply, true);
    return result;
  }
  intercept(WebSocket.prototype, 'send', expectReply);
  intercept(Worker.prototype, 'postMessage', expectReply);
  watchEventStreams(pendingWork);
}

/** An event stream that an action opens is its answer, for as long as the events keep coming. */
function watchEventStreams(pendingWork: PendingWork): void {
  const awaited = new WeakMap<EventSource, Cause>();
  function expectEvent(source: EventSource): void {
    awaited.set(source, pendingWork.start('request', 'event', CHUNK_PATIENCE_MS));
  }
  function onEvent(this: EventSource): void {
    pendingWork.arrive(awaited.get(this));
    expectEvent(this);
  }
  window.EventSource = new Proxy(EventSource, {
    construct(native, args, target): EventSource {
      const source: EventSource = construct(native, args, target);
      if (pendingWork.phase !== 'action') return source;
      expectEvent(source);
      listen(source, 'message', onEvent, true);
      return source;
    },
  });
  intercept(EventSource.prototype, 'close', (proceed, _args, source) => {
    pendingWork.finish(awaited.get(source));
    return proceed();
  });
}
