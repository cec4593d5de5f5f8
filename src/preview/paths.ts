import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A workspace, as the parts of the preview see it. */
export interface Workspace {
  /** A real path. */
  root: string;
  isProtected(relativePath: string): boolean;
}

/** The folder and those above it, nearest first, up to `top` or else the file system's root. */
export function foldersUp(folder: string, top?: string): string[] {
  const parent = dirname(folder);
  return folder === top || parent === folder ? [folder] : [folder, ...foldersUp(parent, top)];
}

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

export function isHtml(path: string): boolean {
  return /\.html?$/i.test(path);
}

/** The path that an address names, if it is a local file's. */
export function fileAt(address: string, base?: URL): string | undefined {
  try {
    return fileURLToPath(new URL(address, base));
  } catch {
    return undefined;
  }
}
