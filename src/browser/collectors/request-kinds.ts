const READING_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
/** Each is named, since an app has such paths too: `/@ann/posts`, or SvelteKit's `/__data.json`. */
const DEV_SERVER_PATH =
  /^\/(?:@(?:vite|id|fs|ng)\/|@[\w-]+-refresh|__(?:next|vite|nuxt|astro|webpack|parcel|open-in-editor|reload__|debug__)|_next\/|_nuxt\/|\.vite\/|sockjs-node|ng-cli-ws|livereload)|\.hot-update\./;

/** By its method, but for a GraphQL query, which reads by POST. */
export function mayChangeData(method: string, operation?: { isQuery: boolean }): boolean {
  return !READING_METHODS.has(method) && !operation?.isQuery;
}

/** What dev servers and their overlays send for themselves. */
export function isDevTraffic({ pathname }: URL): boolean {
  return DEV_SERVER_PATH.test(pathname);
}
