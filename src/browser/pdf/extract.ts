import { Worker } from 'node:worker_threads';
import { errorCode, messageOf } from '../../common/failure.js';
import { Mutex } from '../../common/mutex.js';
import { deferred, withTimeout } from '../../common/waiting.js';
import type { Limits } from '../tab/environment.js';
import { MAX_PDF_BYTES, type PdfContent, PROBLEMS, unreadable } from './content.js';
import type { FromPdfWorker } from './worker.js';

const MAX_CHARS = 2_000_000;
const MAX_HEAP_MB = 512;
/** A PDF gets this many times the action's deadline. */
const TIME_ALLOWANCE = 3;

/** One at a time, since a page can open any number and each may take all of its memory. */
const readers = new Mutex();

/** Reads a PDF's text on a thread of its own, which is ended at the first limit that it reaches. */
export function extractText(bytes: Uint8Array, limits: Limits): Promise<PdfContent> {
  return readers.run(() => extract(bytes, limits));
}

async function extract(bytes: Uint8Array, { actionTimeoutMs }: Limits): Promise<PdfContent> {
  if (bytes.length > MAX_PDF_BYTES) return unreadable('tooLarge');
  // pdf.js is inside this text, so there is no file to find at run time, even in a host's bundle.
  const { default: source } = await import('./worker.js?bundle');
  const data = new Uint8Array(bytes);
  const worker = new Worker(`${source}.serve(require)`, {
    eval: true,
    workerData: data,
    transferList: [data.buffer],
    execArgv: [],
    env: {},
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });

  const pages: string[][] = [];
  const problems = new Set<string>();
  const ended = deferred<string | undefined>();
  const stopped = (cause: string): string => `Reading stopped after ${pages.length} of its pages: ${cause}.`;
  let pageCount = 0;
  let chars = 0;
  worker.on('message', (message: FromPdfWorker) => {
    if (message.type === 'opened') pageCount = message.pageCount;
    else if (message.type === 'missingCharacterMap') problems.add(PROBLEMS.missingCharacterMap);
    else if (message.type === 'done') ended.resolve(undefined);
    else if (message.type === 'page') {
      chars += message.lines.reduce((sum, line) => sum + line.length, 0);
      if (chars <= MAX_CHARS) pages.push(message.lines);
      else ended.resolve(stopped(`the limit is ${MAX_CHARS} characters`));
    } else if (message.isEncrypted) ended.resolve(PROBLEMS.encrypted);
    else ended.resolve(pages.length > 0 ? stopped('the next one is damaged') : PROBLEMS.damaged);
  });
  worker.on('error', (error) => {
    const isOutOfMemory = errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY';
    ended.resolve(stopped(isOutOfMemory ? `the limit is ${MAX_HEAP_MB} MB of memory` : messageOf(error)));
  });

  const ms = actionTimeoutMs * TIME_ALLOWANCE;
  const problem = await withTimeout(ended.promise, ms, () => stopped(`the limit is ${ms} ms`));
  void worker.removeAllListeners('message').terminate();
  if (problem) problems.add(problem);
  if (chars === 0 && problems.size === 0) return { pageCount, pages: [], problems: [PROBLEMS.noText] };
  return { pageCount, pages, problems: [...problems] };
}
