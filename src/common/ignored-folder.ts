import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Makes a folder whose files Git does not see. One that exists is left as it is. */
export async function makeIgnoredFolder(folder: string, mode = 0o777): Promise<void> {
  if (await mkdir(folder, { recursive: true, mode })) await writeFile(join(folder, '.gitignore'), '*\n');
}
