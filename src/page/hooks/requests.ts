import type { WorkDetails } from '../waiting/facts.js';
import { intercept, listen, ownValue } from './intercept.js';
import type { Recorder } from './recorder.js';

const MAX_URL = 2000;

/** Any other object is left alone, since the page would see its `toString` called twice. */
function urlOf(given: unknown): string {
  if (typeof given === 'string') return given;
  return given instanceof Request ? given.url : given instanceof URL ? given.href : '';
}

export function describeRequest(method: unknown, url: string): WorkDetails {
  const verb = typeof method === 'string' ? method.toUpperCase() : 'GET';
  const path = url.slice(0, MAX_URL).replace(/[?#,].*/s, '');
  // A URL is left out whole rather than cut, since half of a secret would escape redaction.
  const shown = url.length <= MAX_URL ? url : path.length < MAX_URL ? path : '';
  return { label: `${verb} ${shown}`, subject: `${verb} ${path.replace(/[\w.-]*\d[\w.-]*/g, '0')}` };
}

function isWrite(method: unknown): boolean {
  return typeof method === 'string' && !/^(?:GET|HEAD)$/i.test(method);
}

/** Follows `fetch`, XHR and their bodies. */
export function watchRequests(recorder: Recorder, onWritten: () => void): void {
  const noteEffect = (): void =>
    recorder.note({ type: 'changed', effect: 'alters', by: recorder.caller, isUnseen: true });

  /** A timer that leads to a write is worth waiting for, since leaving the page before it would lose the write. */
  function send(method: unknown, url: string): WorkDetails {
    const details = describeRequest(method, url);
    if (isWrite(method)) noteEffect();
    return details;
  }

  /** An answer that the page reads may change nothing today, as a search with the same hits does, and much tomorrow. */
  function noteData(): void {
    if (recorder.caller === 'work') noteEffect();
  }

  intercept(window, 'fetch', (proceed, args) => {
    const method = ownValue(args[1], 'method') ?? (args[0] instanceof Request ? args[0].method : 'GET');
    return recorder.follow(proceed(), 'request', send(method, urlOf(args[0])), isWrite(method) ? onWritten : undefined);
  });
  for (const method of ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData']) {
    intercept(Response.prototype, method, (proceed) => {
      noteData();
      return recorder.follow(proceed(), 'request');
    });
  }
  const read = (proceed: () => unknown): unknown => recorder.follow(proceed(), 'stream');
  intercept(ReadableStreamDefaultReader.prototype, 'read', read);
  intercept(ReadableStream.prototype, 'pipeTo', read);
  const iterate = ownValue(ReadableStream.prototype, 'values') as (() => object) | undefined;
  if (iterate) intercept(Object.getPrototypeOf(iterate.call(new ReadableStream())), 'next', read);

  const exchanges = new WeakMap<XMLHttpRequest, { method: unknown; url: string; id?: number }>();
  function onProgress(this: XMLHttpRequest, { type }: Event): void {
    const { id, method } = exchanges.get(this) ?? {};
    if (!id || this.readyState !== 4) return;
    recorder.run(id, this.status === 0 ? 'failed' : 'done');
    if (this.status === 200) noteData();
    if (type === 'load' && isWrite(method)) onWritten();
  }
  intercept(XMLHttpRequest.prototype, 'open', (proceed, args, request) => {
    recorder.cancel(exchanges.get(request)?.id);
    exchanges.set(request, { method: args[0], url: urlOf(args[1]) });
    // Capturing, and on each event, so that the cause is set before any of the page's own listeners runs.
    listen(request, 'readystatechange', onProgress, true);
    listen(request, 'load', onProgress, true);
    listen(request, 'loadend', onProgress, true);
    return proceed();
  });
  intercept(XMLHttpRequest.prototype, 'send', (proceed, _args, request) => {
    const result = proceed();
    const sent = exchanges.get(request);
    if (sent && request.readyState !== 4) sent.id = recorder.begin('request', send(sent.method, sent.url));
    return result;
  });
}
