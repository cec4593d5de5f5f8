import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A temporary folder for one test, holding these files. */
export async function folder(files: Record<string, string | Uint8Array> = {}) {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'tabwarden-test-')));
  onTestFinished(() => rm(root, { recursive: true, force: true, maxRetries: 5 }));
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), content);
  }
  return root;
}
