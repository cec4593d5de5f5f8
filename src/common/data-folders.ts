import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import envPaths from 'env-paths';

/** The part of a data folder that holds what the person downloads in private tabs. */
export const PRIVATE_DOWNLOADS = 'private-downloads';

/** Kept for the process, since a store may reach a session inside any number of a host's wrappers. */
const inUse = new Set<string>();

/** The user's data folder for Tabwarden. */
export function defaultDataDir(): string {
  return envPaths('tabwarden', { suffix: '' }).data;
}

/** Closes a store's folder to the tools of every session. */
export function addDataFolder(folder: string): void {
  inUse.add(folder);
}

/** By real path. They need not exist yet. */
export function dataFolders(): string[] {
  return [...inUse, defaultDataDir()].map(realFolder);
}

export function realFolder(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    return dirname(folder) === folder ? folder : join(realFolder(dirname(folder)), basename(folder));
  }
}
