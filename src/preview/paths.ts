import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { slashed } from '../common/confine.js';
import { orUndefined } from '../common/or-undefined.js';
import { parseUrl } from '../common/url.js';

/** A workspace, as the parts of the preview see it. */
export interface Workspace {
  /** A real path. */
  root: string;
  isProtected(relativePath: string): boolean;
  /** The home page of each server that the host named, by the real path of its project. */
  namedServers: Map<string, URL>;
}

/** The folder and those above it, nearest first, up to `top` or else the file system's root. */
export function foldersUp(folder: string, top?: string): string[] {
  const parent = dirname(folder);
  return folder === top || parent === folder ? [folder] : [folder, ...foldersUp(parent, top)];
}

/** A path as results and events show it. The root itself is `.`. */
export function displayPath(root: string, path: string): string {
  return slashed(root, path) || '.';
}

/** `a/b/c`, `b/c` and `c`, for `a/b/c`. */
export function suffixesOf(path: string, separator = '/'): string[] {
  return path.split(separator).map((_, start, parts) => parts.slice(start).join('/'));
}

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

export function isHtml(path: string): boolean {
  return /\.html?$/i.test(path);
}

/** Whether a URL is on the server at `origin`, by http or by WebSocket. */
export function isOn(origin: string | undefined, url: string): boolean {
  return origin !== undefined && parseUrl(url)?.host === new URL(origin).host;
}

/** The path that a URL names, if it is a local file's. */
export function fileAt(url: string, base?: URL): string | undefined {
  return orUndefined(() => fileURLToPath(new URL(url, base)));
}

/** The entries of a folder. None if it cannot be read. */
export function namesIn(folder: string): string[] {
  return orUndefined(() => readdirSync(folder)) ?? [];
}
