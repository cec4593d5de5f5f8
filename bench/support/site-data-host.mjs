// One session in a process of its own, so that its CPU time can be told apart. The site-data suite drives it.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { BrowserSession, fileStorage, PolicyEngine } from '../../dist/index.js';
import { executablePath, QUIET_ARGS } from './machine.mjs';

const [dir, dataStorage] = process.argv.slice(2);
const files = fileStorage(dir);
const errors = [];
let written = 0;
let page;

const session = await BrowserSession.launch({
  policy: new PolicyEngine({ allowEverything: true }),
  browser: { executablePath, args: QUIET_ARGS },
  dataStorage,
  storage: {
    get: files.get,
    update: (key, change) =>
      files.update(key, (current) => {
        const next = change(current);
        if (next !== current) written += Buffer.byteLength(next ?? '');
        return next;
      }),
  },
});
session.on('error', (error) => errors.push(error.message));

const commands = {
  async open(url) {
    const delay = monitorEventLoopDelay();
    delay.enable();
    page = session.page((await session.openBrowserPage({ url, forceNew: true })).pageId);
    delay.disable();
    return delay.max / 1e6;
  },
  evaluate: (script) => page.evaluate(script),
  written: () => written,
  close: () => session.close().then(() => errors),
};

process.on('message', async ([name, argument]) => {
  const start = performance.now();
  const value = await commands[name](argument);
  process.send({ value, ms: performance.now() - start });
});
process.send({});
