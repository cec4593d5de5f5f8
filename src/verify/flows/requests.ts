import { operationIn } from '../../browser/collectors/operation-name.js';
import { isLoopback } from '../../browser/proxy/direct.js';
import { parseUrl } from '../../common/url.js';

/** Words of an address that does something when it is merely loaded. */
const SIDE_EFFECT_WORDS =
  /(?<![a-z])(?:(?:log|sign)[-_ ]?(?:out|off)|delete|remove|destroy|trash|purge|reset|revoke|unsubscribe|toggle|approve|reject|cancel|activate|deactivate|disable|enable|nonce|csrf)(?![a-z])/i;

/** Its port differs from one run to the next. */
export const LOCAL_ORIGIN = /(?:https?|wss?):\/\/(?:[\w.-]*localhost|127(?:\.\d+){3}|\[::1\]):\d+/g;

export function isLocalUrl(url: string): boolean {
  return isLoopback(parseUrl(url)?.hostname ?? '');
}

/** Socket.IO carries a socket's messages by HTTP until it has upgraded, and for good where it cannot. */
export function isSocketPoll({ searchParams }: URL): boolean {
  return searchParams.has('EIO') && searchParams.get('transport') === 'polling';
}

export function mayHaveSideEffect(addressOrLabel: string): boolean {
  return SIDE_EFFECT_WORDS.test(addressOrLabel);
}

export function isSignInPage(address: string): boolean {
  return /(?:log|sign)[-_]?in/i.test(address);
}

/** Only a guess at what to ask the person about. Making an account or changing a password is none. */
export function isSignIn(request: string, body = ''): boolean {
  const looksLikeOne = /(?:log|sign)[-_]?in|session|\bauth|token/i.test(request) || /pass(?:word|wd)|pwd/i.test(body);
  return looksLikeOne && !/regist|sign[-_]?up|password|users?\/?$|add|new|create/i.test(request);
}

/** How a request is known in a recording. Ports differ between runs, so the origin is no part of it. */
export function requestName(method: string, url: URL, body: string | undefined): string {
  return [method, url.pathname + url.search, operationIn(body)?.name].filter(Boolean).join(' ');
}

export function pathOf({ pathname, search, hash }: URL): string {
  return pathname + search + hash;
}

/** What the addresses of all records of one kind share. */
export function shapeOf(path: string): string {
  return path.replace(/=[^&# ]*/g, '=').replace(/(?<=\/)[^/?# ]*\d[^/?# ]*/g, ':id');
}

export function parseJson(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}
