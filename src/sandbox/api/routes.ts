import type { APIResponse, Route } from 'playwright-core';
import { denial } from '../../common/failure.js';
import { type Call, forget, type Options, Registration, unregister } from './call.js';
import { withPath } from './files.js';
import { checkHeaders, checkMethod, type Headers, without } from './headers.js';
import { checkAddress } from './urls.js';

const everyAddress = (): boolean => true;

/** Takes every request and asks the code whether it matches, since its pattern must not run on the host. */
export async function route({ scope, args: [test, handler], options }: Call): Promise<Registration> {
  if (typeof handler !== 'function') throw new TypeError('page.route needs a function to handle the route.');
  let timesLeft = Number(options.times ?? Number.POSITIVE_INFINITY);
  const intercept = async (held: Route): Promise<void> => {
    const request = held.request();
    // If the code ends without an answer, the request goes on and does not hang.
    const release = new Registration(scope, ['unanswered', held], () => held.fallback());
    const matches = !scope.isClosedToAgent(request) && (await scope.invoke(test, [request.url()]).catch(scope.fail));
    if (!matches || timesLeft-- <= 0) return release.dispose();
    scope.notify(handler, [held, request]);
  };
  await scope.page.route(everyAddress, intercept);
  return new Registration(scope, ['route', test, handler], () => scope.page.unroute(everyAddress, intercept));
}

/** `unroute` and `unrouteAll` remove only the code's own routes, never the host's. */
export function unroute({ scope, args }: Call): Promise<void> {
  return unregister(scope, 'route', ...args);
}

export async function answer({ scope, target, args, proceed }: Call<Route>, options: Options = {}): Promise<void> {
  await proceed(args, options);
  forget(scope, 'unanswered', target);
}

/** `continue` and `fallback`. */
export function passOn(call: Call<Route>): Promise<void> {
  const { scope, target, options } = call;
  const original = target.request().url();
  // An unchanged request is the page's own, and the filtering proxy judges it like any other.
  const url = options.url == null || options.url === original ? undefined : checkAddress(scope.guards, options.url);
  if (url !== undefined && new URL(url).origin !== new URL(original).origin) {
    throw denial(
      'not_permitted',
      "A request cannot be continued at another origin, which would get this one's cookies. Use route.fulfill({ response: await route.fetch({ url }) }).",
    );
  }
  const method = options.method == null ? undefined : checkMethod(options.method);
  return answer(call, { ...options, url, method, headers: checkHeaders(options.headers) });
}

export async function fulfill(call: Call<Route>): Promise<void> {
  const { scope, options } = call;
  // Fetching has stored the response's cookies already. Setting them again could hand them to another site.
  const fetched = (options.response as APIResponse | undefined)?.headers?.();
  const headers = (options.headers as Headers | undefined) ?? (fetched && without(fetched, /^set-cookie$/));
  return answer(call, { ...(await withPath(scope, options)), headers });
}
