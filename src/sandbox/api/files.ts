import { copyFile, mkdir, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Download } from 'playwright-core';
import { outcomeOf } from '../../browser/tab/downloads.js';
import { denial } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import { type Call, type Options, Registration, type Scope } from './call.js';
import { checkAddress, closedFrames } from './urls.js';

const REPLACEABLE = /\.(png|jpe?g|webp|pdf)$/i;

function textPath(path: unknown): string {
  if (typeof path !== 'string') throw new TypeError('A path must be a string.');
  return path;
}

async function pathToRead(scope: Scope, path: unknown): Promise<string> {
  const real = await scope.guards.resolvePath(textPath(path), 'read');
  const found = await stat(real).catch(ignore);
  if (!found) throw new Error(`There is no file ${JSON.stringify(path)} in the workspace.`);
  // A folder could hold protected files, and links that lead out.
  if (!found.isFile()) throw denial('not_a_file', `${JSON.stringify(path)} is not a file. Name each file by itself.`);
  return real;
}

async function pathToWrite(scope: Scope, path: unknown): Promise<string> {
  const real = await scope.guards.resolvePath(textPath(path), 'write');
  if (!REPLACEABLE.test(real) && (await stat(real).catch(ignore))) {
    throw denial(
      'file_exists',
      `${JSON.stringify(path)} exists, and code replaces only images and PDFs. Use a new name.`,
    );
  }
  return real;
}

export async function withPath(scope: Scope, options: Options, resolve = pathToRead): Promise<Options> {
  return options.path == null
    ? { ...options, path: undefined }
    : { ...options, path: await resolve(scope, options.path) };
}

function checkFiles(scope: Scope, files: unknown): Promise<unknown[]> {
  const check = (file: unknown): unknown => {
    if (typeof file === 'string') return pathToRead(scope, file);
    const { name, mimeType, buffer } = Object(file);
    if (!Buffer.isBuffer(buffer))
      throw new TypeError('A file is a path, or { name, mimeType, buffer: Buffer.from(…) }.');
    return { name, mimeType, buffer };
  };
  return Promise.all([files].flat().map(async (file) => check(file)));
}

/** The files are the last argument, after a selector if there is one. */
export async function upload({ scope, args, proceed }: Call): Promise<unknown> {
  return proceed([...args.slice(0, -1), await checkFiles(scope, args.at(-1))]);
}

export async function drop({ scope, args, proceed }: Call): Promise<unknown> {
  const { files, data } = Object(args[0]);
  return proceed([{ data, files: files === undefined ? undefined : await checkFiles(scope, files) }]);
}

/** `screenshot` and `pdf`. A mask over a closed frame would not do: the code's own script could lift it. */
export async function capturePage({ scope, options, proceed }: Call): Promise<unknown> {
  if (closedFrames(scope.guards, scope.page).length > 0) {
    throw denial('denied_domain', 'This page shows a frame that is closed to you. Use screenshot_page.');
  }
  return proceed([], await withPath(scope, options, pathToWrite));
}

export async function saveDownload({ scope, target, args, proceed }: Call<Download>): Promise<unknown> {
  const path = await pathToWrite(scope, args[0]);
  const outcome = await outcomeOf(target);
  if (!outcome) return proceed([path]);
  if (!outcome.path) throw new Error(outcome.text);
  await mkdir(dirname(path), { recursive: true });
  return copyFile(outcome.path, path);
}

export async function downloadFailure({ target, proceed }: Call<Download>): Promise<unknown> {
  const outcome = await outcomeOf(target);
  if (!outcome) return proceed();
  return outcome.path ? null : outcome.text;
}

/** As in Playwright, cancelling a download that has ended does nothing. */
export function cancelDownload({ target }: Call<Download>): Promise<void> {
  return target.cancel().catch(ignore);
}

export async function addTag({ scope, target, options, proceed }: Call<{ url(): string }>): Promise<unknown> {
  const base = target.url().startsWith('http') ? target.url() : undefined;
  const url = options.url == null ? undefined : checkAddress(scope.guards, options.url, base);
  return proceed([], { ...(await withPath(scope, options)), url });
}

export async function addInitScript({ scope, args: [script, argument] }: Call): Promise<Registration> {
  const { path, content } = Object(script);
  let source: unknown = typeof script === 'string' ? script : content;
  if (typeof script === 'function') source = `(${script})(${JSON.stringify(argument)})`;
  else if (path !== undefined) source = await readFile(await pathToRead(scope, path), 'utf8');
  if (typeof source !== 'string') throw new TypeError('page.addInitScript takes a function, text, or { path }.');
  // Going back through history can reach a file: page, and the script would run there before the run is stopped.
  const added = await scope.page.addInitScript(`if (location.protocol !== 'file:') {\n${source}\n}`);
  return new Registration(scope, ['script'], () => added.dispose());
}
