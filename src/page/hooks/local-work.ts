import { intercept, listen } from './intercept.js';
import type { Cause, PendingWork } from './pending-work.js';

/** The browser does these itself, so they end soon or, as with a database that another tab blocks, not at all. */
const PATIENCE_MS = 5000;
const RUNS = /^(?:|module|\w+\/javascript)$/i;

const later = queueMicrotask.bind(window);

/** Follows what a page asks of the browser rather than of a server: its database, files, cryptography and scripts. */
export function watchLocalWork(pendingWork: PendingWork): void {
  const start = (name: string): Cause => pendingWork.start('local', name, { usual: PATIENCE_MS });

  function untilEvent(name: string, target: unknown, endings: string[]): void {
    const cause = start(name);
    if (!cause) return;
    // No `for…of`, which a page can change by replacing the array iterator.
    for (let index = 0; index < endings.length; index++) {
      listen(target, endings[index], () => pendingWork.arrive(cause), { capture: true, once: true });
    }
  }

  function followEvents(owner: object, method: string, endings: string[]): void {
    intercept(owner, method, (proceed, _args, self) => {
      const result = proceed();
      untilEvent(method, result ?? self, endings);
      return result;
    });
  }

  function followPromises(owner: object | undefined, methods: string[]): void {
    for (const method of methods) intercept(owner, method, (proceed) => pendingWork.follow(proceed(), start(method)));
  }

  // A script that has arrived is compiled on another thread, and only its load event says that it has run.
  intercept(HTMLScriptElement.prototype, 'src', (proceed, _args, script) => {
    const result = proceed();
    if (script.isConnected) return result;
    later(() => {
      if (!script.isConnected || script.noModule || !RUNS.test(script.type)) return;
      untilEvent(script.src.replace(/\?.*/s, ''), script, ['load', 'error']);
    });
    return result;
  });
  followEvents(IDBFactory.prototype, 'open', ['success', 'error', 'blocked']);
  followEvents(IDBDatabase.prototype, 'transaction', ['complete', 'abort']);
  for (const method of ['readAsArrayBuffer', 'readAsDataURL', 'readAsText']) {
    followEvents(FileReader.prototype, method, ['loadend']);
  }
  followPromises(Blob.prototype, ['arrayBuffer', 'bytes', 'text']);
  // These two exist only on secure pages.
  followPromises(globalThis.SubtleCrypto?.prototype, [
    'decrypt',
    'deriveBits',
    'deriveKey',
    'digest',
    'encrypt',
    'generateKey',
    'importKey',
    'sign',
  ]);
  followPromises(globalThis.Clipboard?.prototype, ['write', 'writeText']);
}
