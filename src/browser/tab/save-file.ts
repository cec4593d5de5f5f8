import { type FileHandle, open, rm } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { errorCode, messageOf } from '../../common/failure.js';
import { makeIgnoredFolder } from '../../common/ignored-folder.js';
import { firstLine, head } from '../../common/text.js';
import { parseUrl } from '../../common/url.js';
import { ignore } from '../../common/waiting.js';
import type { TabEnvironment } from './environment.js';
import type { NewEvent } from './event-log.js';

interface FileSource {
  name: string;
  url: string;
  isPrivate?: boolean;
  read(): Promise<AsyncIterable<Buffer> | Buffer[]>;
}

/** Writes a file from a page into the downloads folder, and says how that went. */
export async function saveFile(source: FileSource, environment: TabEnvironment): Promise<NewEvent> {
  const name = safeName(source.name);
  // A data: URL is the whole file.
  const url = parseUrl(source.url)?.protocol === 'data:' ? 'data:' : source.url;
  let path: string | undefined;
  try {
    const chunks = await source.read();
    const { isPrivate = false } = source;
    const created = await createUnique(await environment.downloadsDir(isPrivate), name, isPrivate);
    path = created.path;
    const capped = async function* (): AsyncGenerator<Buffer> {
      let size = 0;
      for await (const chunk of chunks) {
        size += chunk.length;
        if (size > environment.limits.downloadBytes) throw new Error(tooLarge(environment));
        yield chunk;
      }
    };
    await pipeline(capped, created.file.createWriteStream());
    return { kind: 'download', text: `download saved: ${path}`, path, url };
  } catch (error) {
    if (path) await rm(path, { force: true }).catch(ignore);
    return { kind: 'download', text: `download failed: ${name}: ${firstLine(messageOf(error))}`, url };
  }
}

export function tooLarge({ limits }: TabEnvironment): string {
  return `it is larger than the limit of ${limits.downloadBytes} bytes`;
}

/** No folder, no hidden file, nothing that Windows reserves, nothing that reads backwards. */
function safeName(suggested: string): string {
  const { name, ext } = parse(suggested.replace(/[\p{Cc}\p{Cf}<>:"/\\|?*]/gu, '_').replace(/^[. ]+|[. ]+$/g, ''));
  const stem = head(name, 60) || 'download';
  return (/^(?:con|prn|aux|nul|com\d|lpt\d)$/i.test(stem) ? `_${stem}` : stem) + head(ext, 16);
}

async function createUnique(
  folder: string,
  fileName: string,
  isPrivate: boolean,
): Promise<{ path: string; file: FileHandle }> {
  await makeIgnoredFolder(folder, isPrivate ? 0o700 : 0o777);
  const { name, ext } = parse(fileName);
  for (let copy = 1; ; copy++) {
    const path = join(folder, copy === 1 ? fileName : `${name} (${copy})${ext}`);
    try {
      return { path, file: await open(path, 'wx', isPrivate ? 0o600 : 0o666) };
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
    }
  }
}
