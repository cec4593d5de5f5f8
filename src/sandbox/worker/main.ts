import type { MessagePort } from 'node:worker_threads';
import quickJs from '@jitl/quickjs-singlefile-cjs-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSWASMModule } from 'quickjs-emscripten-core';
import { ignore } from '../../common/waiting.js';
import type { FromWorker, ToWorker } from '../shared/protocol.js';
import { Stopwatch } from '../shared/stopwatch.js';
import { Interpreter, type InterpreterLink } from './interpreter.js';

export interface WorkerSetup {
  guestSource: string;
  replies: MessagePort;
  /** Set to 1 by the host when a reply is on the port. */
  replied: Int32Array;
  stopwatch: SharedArrayBuffer;
  memoryBytes: number;
  messageChars: number;
}

const WASM_PAGE_BYTES = 65_536;
const INITIAL_PAGES = 256;

/** The entry of the worker thread. */
export async function serve(load: NodeJS.Require): Promise<void> {
  const threads: typeof import('node:worker_threads') = load('node:worker_threads');
  const setup: WorkerSetup = threads.workerData;
  const post = (message: FromWorker): void => threads.parentPort?.postMessage(message);
  const stopwatch = new Stopwatch(setup.stopwatch);

  /** Blocks until the host ends the thread, so that the code cannot catch a limit and carry on. */
  const giveUp = (message: FromWorker): void => {
    post(message);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  };

  const link: InterpreterLink = {
    request(json) {
      if (json.length > setup.messageChars) giveUp({ type: 'exhausted', resource: 'message' });
      stopwatch.stop();
      Atomics.store(setup.replied, 0, 0);
      post({ type: 'request', json });
      // A late wake-up from the previous reply must not pass for this one.
      while (Atomics.load(setup.replied, 0) === 0) Atomics.wait(setup.replied, 0, 0);
      stopwatch.start();
      return threads.receiveMessageOnPort(setup.replies)?.message;
    },
    compute(work) {
      stopwatch.start();
      try {
        work();
      } catch (error) {
        giveUp({ type: 'broken', message: String(error) });
      }
      stopwatch.stop();
    },
  };

  const memory = boundedMemory(setup.memoryBytes, () => giveUp({ type: 'exhausted', resource: 'memory' }));
  const engine = await loadEngine(memory);
  let interpreter = new Interpreter(engine, setup.guestSource, link);
  threads.parentPort?.on('message', (message: ToWorker) => {
    if (message.type === 'event') return link.compute(() => interpreter.deliver(message.json));
    // WebAssembly memory never shrinks: a thread that needed much is not worth keeping.
    if (memory.buffer.byteLength > 2 * INITIAL_PAGES * WASM_PAGE_BYTES) process.exit();
    interpreter.dispose();
    stopwatch.reset();
    post({ type: 'ready' });
    interpreter = new Interpreter(engine, setup.guestSource, link);
  });
}

/** QuickJS's own memory limit miscounts under WebAssembly, so the limit is put on the memory itself. */
function boundedMemory(bytes: number, onExhausted: () => void): WebAssembly.Memory {
  const memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: bytes / WASM_PAGE_BYTES });
  const grow = memory.grow.bind(memory);
  memory.grow = (pages: number): number => {
    if (memory.buffer.byteLength + pages * WASM_PAGE_BYTES > bytes) onExhausted();
    return grow(pages);
  };
  return memory;
}

function loadEngine(memory: WebAssembly.Memory): Promise<QuickJSWASMModule> {
  // The package is CommonJS. Given its whole exports, the library would unwrap them later, and drop our memory.
  const variant = quickJs.default;
  const silent: object = { print: ignore, printErr: ignore };
  return newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory: memory, emscriptenModule: silent }));
}
