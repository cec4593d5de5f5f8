/** A place in the source code of a page. */
export interface SourcePlace {
  /** A path from the workspace's root, unless `status` says otherwise. */
  file: string;
  /** From 1. Missing when only the file is known. */
  line?: number;
  column?: number;
  /** The line of source. Never that of a protected file. */
  code?: string;
  /**
   * `workspace`: a file of the workspace. `changed`: one that differs from what the page loaded. `external`: a source
   * that is not in the workspace. `library`: `file` is a package's name. `unmapped`: `file` is the URL that was served.
   */
  status: 'workspace' | 'changed' | 'external' | 'library' | 'unmapped';
}

const MARKS = {
  workspace: '',
  changed: ' [the file has changed since the page loaded it]',
  external: ' [not in the workspace]',
  library: ' [library]',
  unmapped: ' [not mapped]',
};
const PACKAGE_PATH = /.*node_modules\/(?:\.vite\/deps\/|\.pnpm\/)?((?:@[\w.-]+[/_])?[\w-]+?)(?:[/_.?@]|$)/;
/** Bundlers name a chunk of packages after its path. */
const PACKAGE_CHUNK = /\/[\w-]*node_modules_(?:([a-z][a-z-]+)_)?[^/]*$/;
const DEV_SERVER_CLIENT =
  /\/@(vite)\/|\/@(react-refresh)|\/_next\/static\/chunks\/(?:\w+_)?(next)_dist_|\[(turbopack)\]|\/(webpack)\/(?:runtime|bootstrap)/;

/** `src/App.tsx:41`, with a mark if it is anything but a file of the workspace as it is now. */
export function formatPlace(place: SourcePlace): string {
  return positionOf({ ...place, column: undefined }) + markOf(place);
}

/** Whether a place is known, and is not in a library. */
export function isOwn(place: SourcePlace | undefined): boolean {
  return place !== undefined && place.status !== 'library';
}

export function positionOf({ file, line, column }: SourcePlace): string {
  return [file, line, line && column].filter(Boolean).join(':');
}

export function markOf({ status }: SourcePlace): string {
  return MARKS[status];
}

/** The package that a path or URL belongs to, if it plainly is a library's. */
export function libraryAt(name: string): SourcePlace | undefined {
  const [path = ''] = name.replaceAll('\\', '/').split('?');
  const match =
    /\/\.angular\/cache\/.*\/deps\/((?:@[\w-]+_)?[\w-]+)/.exec(path) ??
    PACKAGE_PATH.exec(path) ??
    PACKAGE_CHUNK.exec(path) ??
    DEV_SERVER_CLIENT.exec(path);
  if (!match) return undefined;
  const file = match
    .slice(1)
    .find(Boolean)
    ?.replace(/^(@[\w.-]+)_/, '$1/');
  // A shared chunk's name is only a hash.
  return { file: !file || /-(?=[\w-]{8}$).*[A-Z\d]/.test(file) ? 'node_modules' : file, status: 'library' };
}
