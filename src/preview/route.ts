import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unescape as decoded } from 'node:querystring';
import { confine } from '../common/confine.js';
import { invalidCall } from '../common/failure.js';
import { requireNoKeys } from '../redaction/workspace-secrets.js';
import { suffixesOf, type Workspace } from './paths.js';

const MAX_ROUTE_CHARS = 8_000;
/** A scheme, or two slashes as a URL parser sees them. */
const OTHER_SERVER = /^\s*(?:[a-z][a-z\d+.-]*:|[\\/]\s*[\\/])/i;

/** Throws unless `route` is a place on the preview's own server. */
export function requireRoute(route: unknown): void {
  if (typeof route !== 'string' || OTHER_SERVER.test(route)) {
    throw invalidCall('"route" is a path within the project, such as /orders/7, with no scheme or host.');
  }
  if (route.length > MAX_ROUTE_CHARS) throw invalidCall(`"route" can have at most ${MAX_ROUTE_CHARS} characters.`);
}

/** A query or hash is added to the page's URL. A path starts from the app's base, whether or not it repeats that. */
export function routeUrl(route: string, page: URL, home: URL): URL {
  if (/^[?#]/.test(route)) return new URL(route, page);
  const base = home.pathname.replace(/\/(?:[^/]*\.html?)?$/i, '');
  const url = new URL(`${home.origin}/${route.replace(/^\//, '')}`);
  if (!`${url.pathname}/`.startsWith(`${base}/`)) url.pathname = base + url.pathname;
  return url;
}

/** A dev server sends most files of its project to whoever asks, so a route could name one that the agent may not read. */
export async function refuseProtectedRoute(workspace: Workspace, project: string, url: URL): Promise<void> {
  const path = decoded(url.pathname);
  const absolute = /\/@fs(\/.*)/s.exec(path)?.[1]?.replace(/^\/(?=\w:)/, '');
  // The app's base may come before the file's path, and the server may send it from a public folder.
  const tails = suffixesOf(path);
  const files = ['', 'public', 'static'].flatMap((folder) => tails.map((tail) => join(project, folder, tail)));
  for (const file of absolute ? [absolute] : files) {
    if (existsSync(file)) await requireNoKeys(await confine(workspace.root, file, workspace.isProtected), path);
  }
}

/** The files that make pages, in frameworks whose routes are their folders. The group is the route. */
const PAGE_FILES: Record<string, RegExp> = {
  'Next.js': /^(?:src\/)?(?:app(.*)\/page|pages(?!\/_|\/api\/)(\/.*))\.(?:[jt]sx?|mdx)$/,
  SvelteKit: /^src\/routes(.*)\/\+page\.[\w.]+$/,
  Nuxt: /^(?:app\/)?pages(\/.*)\.vue$/,
  Hugo: /^content(\/.*?)(?:\/_index)?\.md$/,
  PHP: /^(?:public\/|public_html\/|web\/)?(.*\.php)$/,
  Astro: /^src\/pages(\/.*)\.(?:astro|mdx?)$/,
};

/** The route that a source file makes, by its path in the project. A parameter stays as `[name]`. */
export function routeOfSource(framework: string | undefined, path: string): string | undefined {
  const match = PAGE_FILES[framework ?? '']?.exec(path);
  if (!match) return undefined;
  // Groups in brackets, and slots, are not part of the URL.
  return (match[1] ?? match[2] ?? '').replace(/\/(?:\([^/]*\)|@[^/]*)(?=\/|$)|\/index$/g, '') || '/';
}
