// A host on the built package. It previews three pages of the current folder, prints their addresses, and on a line of
// input closes the manager and prints whatever it made that is still alive, unreferenced timers and watchers included.
import { createHook } from 'node:async_hooks';
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { PreviewManager } from 'tabwarden';

const KINDS = /^(?:Timeout|FSEVENTWRAP|STATWATCHER|PROCESSWRAP|TCPSERVERWRAP|TCPWRAP)$/;
const alive = new Map();
createHook({
  init: (id, kind) => KINDS.test(kind) && alive.set(id, kind),
  destroy: (id) => alive.delete(id),
}).enable();

const manager = new PreviewManager({ root: '.' });
const previews = [];
for (const path of ['served/index.html', 'static/index.html', 'plain/index.html'])
  previews.push(await manager.open(path));
console.log(JSON.stringify(previews));

await once(process.stdin, 'data');
process.stdin.destroy();
const before = [...new Set(alive.values())];
await manager.close();
for (let turn = 0; turn < 10; turn++) await nextTurn();
console.log(JSON.stringify({ before, after: [...alive.values()] }));
