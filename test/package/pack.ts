import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    tarball: string;
  }
}

/** Packs the built package once, for all the files. */
export default async function pack(project: TestProject) {
  const folder = await mkdtemp(join(tmpdir(), 'tabwarden-tarball-'));
  const cwd = join(import.meta.dirname, '../..');
  await execa('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], { cwd });
  project.provide('tarball', join(folder, `${(await readdir(folder))[0]}`));
  return () => rm(folder, { recursive: true, force: true });
}
