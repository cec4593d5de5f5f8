import type { APIResponse, Request, Route } from 'playwright-core';
import { type Call, type Options, Registration, type Scope } from './call.js';
import { classNameOf } from './classes.js';
import { checkHeaders, checkMethod, type Headers, without, withoutCredentials } from './headers.js';
import { checkAddress } from './urls.js';

const REDIRECTS = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 20;
const NO_BODY = { data: undefined, form: undefined, multipart: undefined };

export const REQUEST_OPTIONS = 'data failOnStatusCode form headers maxRedirects maxRetries method multipart params';

/** `page.request.get`, `.post`, `.fetch` and the rest. */
export function request({ scope, member, args: [first], options }: Call): Promise<APIResponse> {
  const settings = member === 'fetch' ? options : { ...options, method: member };

  return classNameOf(first) === 'Request' ? repeat(scope, first as Request, settings) : send(scope, first, settings);
}

export function fetchForRoute({ scope, target, options: { postData, ...options } }: Call<Route>): Promise<APIResponse> {
  return repeat(scope, target.request(), { ...options, data: postData });
}

/** Sends one of the page's requests again. Its cookies come from the store, for whichever URL it goes to. */
function repeat(scope: Scope, original: Request, { url, ...options }: Options): Promise<APIResponse> {
  const hasBody = [options.data, options.form, options.multipart].some((body) => body !== undefined);
  const headers = url === undefined ? without(original.headers(), /^cookie$/) : withoutCredentials(original.headers());
  return send(scope, url ?? original.url(), {
    ...options,
    method: options.method ?? original.method(),
    headers: options.headers ?? headers,
    data: hasBody ? options.data : (original.postDataBuffer() ?? undefined),
  });
}

/** Follows redirects here, not in Playwright, so that each URL is judged before it is contacted. */
async function send(scope: Scope, address: unknown, options: Options): Promise<APIResponse> {
  const mostRedirects = Math.min(Number(options.maxRedirects ?? MAX_REDIRECTS), MAX_REDIRECTS);
  let url = checkAddress(scope.guards, address);
  let step: Step = { ...options, method: checkMethod(options.method ?? 'GET'), headers: checkHeaders(options.headers) };
  for (let redirects = 0; ; redirects++) {
    const response = await fetchOnce(scope, url, step);
    const location = REDIRECTS.includes(response.status()) ? response.headers().location : undefined;
    if (location === undefined || mostRedirects === 0) {
      if (!options.failOnStatusCode || response.status() < 400) return response;
      throw new Error(`request.fetch: ${response.status()} ${response.statusText()}`);
    }
    if (!(redirects < mostRedirects)) throw new Error('request.fetch: Max redirect count exceeded');
    const next = checkAddress(scope.guards, location, response.url());
    step = afterRedirect(step, response.status(), new URL(next).origin === new URL(url).origin);
    url = next;
  }
}

type Step = Options & { method: string; headers: Headers | undefined };

function afterRedirect(step: Step, status: number, sameOrigin: boolean): Step {
  const headers = without(step.headers ?? {}, sameOrigin ? /^cookie$/i : /^(cookie|authorization)$/i);
  const becomesGet = status === 303 ? step.method !== 'HEAD' : status < 303 && step.method === 'POST';
  if (!becomesGet) return { ...step, params: undefined, headers };
  return { ...step, ...NO_BODY, params: undefined, method: 'GET', headers: without(headers, /^content-/i) };
}

async function fetchOnce(scope: Scope, url: string, step: Step): Promise<APIResponse> {
  try {
    const response = await scope.page.request.fetch(url, { ...step, maxRedirects: 0, failOnStatusCode: false });
    // Playwright keeps each body until it is disposed of.
    new Registration(scope, ['response'], () => response.dispose());
    return response;
  } catch (error) {
    // The call log lists the headers that were sent, cookies among them.
    if (error instanceof Error) error.message = error.message.replace(/\nCall log:.*/s, '');
    throw error;
  }
}
