import { intercept } from './intercept.js';
import type { Cause, Ledger } from './ledger.js';

/** A long poll and a slow answer look alike, so the address is all there is to tell them apart by. */
const LONG_POLL = /(?:\b|_|long)(?:poll|polling|comet|longpoll)(?:\b|_)/i;
const LONG_POLL_PATIENCE_MS = 700;
const CHUNK_PATIENCE_MS = 400;
const REPLY_PATIENCE_MS = 400;
/** Long enough to span the gap between two slices of a concurrent React render. */
const SLICE_PATIENCE_MS = 8;

const then = Function.prototype.call.bind(Promise.prototype.then);
const listen = Function.prototype.call.bind(EventTarget.prototype.addEventListener);

export function watchRequests(ledger: Ledger): void {
  function startRequest(address: unknown, body: unknown): Cause {
    const path = `${address instanceof Request ? address.url : address}`.replace(/\?.*/, '');
    const patience = LONG_POLL.test(path) ? LONG_POLL_PATIENCE_MS : Number.POSITIVE_INFINITY;
    return ledger.start('request', `${path} ${typeof body === 'string' ? body.length : ''}`, patience);
  }

  function arrive(cause: Cause): void {
    ledger.finish(cause);
    ledger.enter(cause);
  }

  /** The page gets a derived promise, so that a rejection it ignores is still reported as unhandled. */
  function follow(promise: unknown, start: () => Cause): unknown {
    const cause = start();
    const fulfil = (value: unknown): unknown => {
      arrive(cause);
      return value;
    };
    const reject = (error: unknown): never => {
      arrive(cause);
      throw error;
    };
    return then(promise, fulfil, reject);
  }

  intercept(window, 'fetch', (proceed, args) =>
    follow(proceed(), () => startRequest(args[0], (args[1] as RequestInit | undefined)?.body)),
  );
  for (const method of ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData']) {
    intercept(Response.prototype, method, (proceed, _args, response) =>
      follow(proceed(), () => startRequest(`body of ${response.url}`, undefined)),
    );
  }
  intercept(ReadableStreamDefaultReader.prototype, 'read', (proceed) =>
    follow(proceed(), () => ledger.start('request', 'chunk', CHUNK_PATIENCE_MS)),
  );

  const exchanges = new WeakMap<XMLHttpRequest, { address?: unknown; cause?: Cause }>();
  function onProgress(this: XMLHttpRequest): void {
    if (this.readyState === 4) arrive(exchanges.get(this)?.cause);
  }
  intercept(XMLHttpRequest.prototype, 'open', (proceed, args, request) => {
    ledger.finish(exchanges.get(request)?.cause);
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
    if (awaitingReply.has(this)) arrive(awaitingReply.get(this));
    awaitingReply.delete(this);
  }
  function expectReply(proceed: () => unknown, _args: unknown[], peer: EventTarget): unknown {
    const result = proceed();
    ledger.finish(awaitingReply.get(peer));
    awaitingReply.set(peer, ledger.start('message', 'reply', REPLY_PATIENCE_MS));
    listen(peer, 'message', onReply, true);
    return result;
  }
  intercept(WebSocket.prototype, 'send', expectReply);
  intercept(Worker.prototype, 'postMessage', expectReply);

  let slice: Cause;
  intercept(MessagePort.prototype, 'postMessage', (proceed) => {
    ledger.finish(slice);
    slice = ledger.start('message', 'slice', SLICE_PATIENCE_MS);
    return proceed();
  });
}
