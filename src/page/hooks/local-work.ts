import type { WorkDetails, WorkKind } from '../waiting/facts.js';
import { intercept, listen } from './intercept.js';
import type { Recorder } from './recorder.js';
import { describeRequest } from './requests.js';

const RUNS = /^(?:|module|\w+\/javascript)$/i;
const CRYPTOGRAPHY = ['decrypt', 'deriveBits', 'deriveKey', 'digest', 'encrypt', 'generateKey', 'importKey', 'sign'];

const later = queueMicrotask.bind(window);

/** Follows what a page asks of the browser itself: its database, files, cryptography, images and scripts. */
export function watchLocalWork(recorder: Recorder): void {
  function untilEvent(target: unknown, endings: string[], kind: WorkKind, details?: WorkDetails): number {
    const id = recorder.begin(kind, details);
    // No `for…of`, which a page can change by replacing the array iterator.
    for (let index = 0; index < endings.length; index++) {
      listen(target, endings[index], () => recorder.run(id), { capture: true, once: true });
    }
    return id;
  }

  function followEvents(owner: object, methods: string[], endings: string[]): void {
    for (const method of methods) {
      intercept(owner, method, (proceed, _args, self) => {
        const result = proceed();
        untilEvent(result ?? self, endings, 'local');
        return result;
      });
    }
  }

  function followPromises(owner: object | undefined, methods: string[]): void {
    for (const method of methods) intercept(owner, method, (proceed) => recorder.follow(proceed(), 'local'));
  }

  // A script that has arrived is compiled on another thread, and only its load event says that it has run.
  intercept(HTMLScriptElement.prototype, 'src', (proceed, _args, script) => {
    const result = proceed();
    if (script.isConnected) return result;
    const id = untilEvent(script, ['load', 'error'], 'request', {
      ...describeRequest('GET', script.src),
      effect: 'alters',
    });
    later(() => (script.isConnected && !script.noModule && RUNS.test(script.type)) || recorder.cancel(id));
    return result;
  });
  intercept(HTMLImageElement.prototype, 'src', (proceed, _args, image) => {
    const result = proceed();
    const { label } = describeRequest('GET', image.src);
    if (!image.complete && image.loading !== 'lazy') untilEvent(image, ['load', 'error'], 'image', { label });
    return result;
  });
  followEvents(IDBFactory.prototype, ['open'], ['success', 'error', 'blocked']);
  followEvents(IDBDatabase.prototype, ['transaction'], ['complete', 'abort']);
  followEvents(FileReader.prototype, ['readAsArrayBuffer', 'readAsDataURL', 'readAsText'], ['loadend']);
  followPromises(Blob.prototype, ['arrayBuffer', 'bytes', 'text']);
  followPromises(HTMLImageElement.prototype, ['decode']);
  // Chromium's PDF viewer, and a browser that runs with no JIT, have none.
  followPromises(globalThis.WebAssembly, ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']);
  // These two exist only on secure pages.
  followPromises(globalThis.SubtleCrypto?.prototype, CRYPTOGRAPHY);
  followPromises(globalThis.Clipboard?.prototype, ['write', 'writeText']);
}
