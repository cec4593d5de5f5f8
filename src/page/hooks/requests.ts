import { intercept, interceptNew, listen, ownValue } from './intercept.js';
import { numberless } from './loops.js';
import type { Cause, Patience, PendingWork } from './pending-work.js';

/** A long poll and a slow answer look alike, so the URL is all there is to tell them apart by. */
const LONG_POLL = /^[^?]*(?:\b|_|long)(?:poll|polling|comet|longpoll)(?:\b|_)|=(?:long-?)?polling\b/i;
/** Timestamps and random numbers, which only keep an answer out of the cache. */
const CACHE_BUSTER = /(?<=[?&](?:_|t|ts)=)[^&]*|[\d.]{8,}/g;
const PATIENCE = {
  answer: { usual: Number.POSITIVE_INFINITY, splash: true },
  longPoll: { usual: 700, splash: true },
  chunk: { usual: 400, splash: true },
} satisfies Record<string, Patience>;
const MAX_URL = 2000;
/** This much of a body tells one query from another at the same URL. */
const MAX_BODY = 200;

/** Any other object is left alone, since the page would see its `toString` called twice. */
function urlOf(given: unknown): string {
  if (typeof given === 'string') return given;
  return given instanceof Request ? given.url : given instanceof URL ? given.href : '';
}

function nameOf(method: unknown, url: string): string {
  const verb = typeof method === 'string' ? method.toUpperCase() : 'GET';
  // A URL is left out whole rather than cut, since half of a secret would escape redaction.
  const shown = url.length > MAX_URL ? url.replace(/[?,].*/s, '') : url;
  return `${verb} ${shown.length > MAX_URL ? '' : shown}`.replace(/\n/g, '');
}

/** Follows `fetch`, XHR and event streams. */
export function watchRequests(pendingWork: PendingWork): void {
  function startRequest(method: unknown, url: string, body: unknown): Cause {
    const path = url.slice(0, MAX_URL).replace(/\?.*/s, '');
    const sent = typeof body === 'string' ? `${body.slice(0, MAX_BODY)} ${body.length}` : '';
    const detail = `${url.slice(path.length, MAX_URL)} ${sent}`.replace(CACHE_BUSTER, '');
    const signature = { exact: path + detail, family: path + numberless(detail) };
    const patience = LONG_POLL.test(url.slice(0, MAX_URL)) ? PATIENCE.longPoll : PATIENCE.answer;
    return pendingWork.start('request', signature, patience, nameOf(method, url));
  }

  intercept(window, 'fetch', (proceed, args) => {
    const method = ownValue(args[1], 'method') ?? (args[0] instanceof Request ? args[0].method : 'GET');
    return pendingWork.follow(proceed(), startRequest(method, urlOf(args[0]), ownValue(args[1], 'body')));
  });
  for (const method of ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData']) {
    intercept(Response.prototype, method, (proceed, _args, response) => {
      const promise = proceed();
      const url = response instanceof Response ? response.url.slice(0, MAX_URL) : '';
      const patience = LONG_POLL.test(url) ? PATIENCE.longPoll : PATIENCE.answer;
      const signature = { exact: `body ${url.replace(CACHE_BUSTER, '')}`, family: `body ${numberless(url)}` };
      return pendingWork.follow(promise, pendingWork.start('body', signature, patience, pendingWork.currentRequest));
    });
  }
  intercept(ReadableStreamDefaultReader.prototype, 'read', (proceed) =>
    pendingWork.follow(proceed(), pendingWork.start('stream', 'chunk', PATIENCE.chunk, pendingWork.currentRequest)),
  );

  const exchanges = new WeakMap<XMLHttpRequest, { method: unknown; url: string; cause?: Cause }>();
  function onProgress(this: XMLHttpRequest): void {
    if (this.readyState === 4) pendingWork.arrive(exchanges.get(this)?.cause);
  }
  intercept(XMLHttpRequest.prototype, 'open', (proceed, args, request) => {
    pendingWork.finish(exchanges.get(request)?.cause);
    exchanges.set(request, { method: args[0], url: urlOf(args[1]) });
    // Capturing, and on each event, so that the cause is set before any of the page's own listeners runs.
    listen(request, 'readystatechange', onProgress, true);
    listen(request, 'load', onProgress, true);
    listen(request, 'loadend', onProgress, true);
    return proceed();
  });
  intercept(XMLHttpRequest.prototype, 'send', (proceed, args, request) => {
    const result = proceed();
    const exchange = exchanges.get(request);
    if (exchange && request.readyState !== 4) exchange.cause = startRequest(exchange.method, exchange.url, args[0]);
    return result;
  });

  watchEventStreams(pendingWork);
}

/** An event stream that an action opens is its answer, for as long as the events keep coming. */
function watchEventStreams(pendingWork: PendingWork): void {
  const awaited = new WeakMap<EventSource, Cause>();
  function expectEvent(source: EventSource): void {
    // One that a page opens as it loads is there for later news, unless the page has nothing to show without it.
    const isAnswer = pendingWork.phase === 'action';
    const patience = isAnswer ? PATIENCE.chunk : { usual: 0, splash: true };
    awaited.set(source, pendingWork.start('stream', 'event', patience, isAnswer ? nameOf('GET', source.url) : ''));
  }
  function onEvent(this: EventSource): void {
    pendingWork.arrive(awaited.get(this));
    if (pendingWork.phase === 'action') expectEvent(this);
  }
  interceptNew('EventSource', (source: EventSource) => {
    expectEvent(source);
    if (awaited.get(source)) listen(source, 'message', onEvent, true);
  });
  intercept(EventSource.prototype, 'close', (proceed, _args, source) => {
    pendingWork.finish(awaited.get(source));
    return proceed();
  });
}
