import { z } from 'zod';
import { type Change, type Entries, filterEntries, withChanges } from './entries.js';

export const cookieSchema = z.object({
  name: z.string(),
  value: z.string(),
  /** With a leading dot, subdomains receive it too. */
  domain: z.string(),
  path: z.string(),
  /** Seconds since 1970, or -1 for a session cookie. */
  expires: z.number(),
  httpOnly: z.boolean(),
  secure: z.boolean(),
  sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
  partitionKey: z.object({ topLevelSite: z.string(), hasCrossSiteAncestor: z.boolean() }).optional(),
});

export type Cookie = z.infer<typeof cookieSchema>;

/** Keyed as a browser tells cookies apart. The text is canonical, so equal cookies compare equal. */
export function cookieEntries(cookies: readonly Cookie[]): Entries {
  return new Map(
    cookies.map(({ name, value, domain, path, expires, httpOnly, secure, sameSite, partitionKey }) => [
      JSON.stringify([domain, path, name, partitionKey?.topLevelSite, partitionKey?.hasCrossSiteAncestor]),
      JSON.stringify({
        ...{ name, value, domain, path, httpOnly, secure, sameSite, partitionKey },
        expires: Math.ceil(expires),
      }),
    ]),
  );
}

export function cookieOf(entry: string): Cookie {
  return JSON.parse(entry) as Cookie;
}

/** Applies one browser's changes to cookies that other browsers may have changed meanwhile. */
export function mergeCookies(stored: Entries, changes: readonly Change[]): Entries {
  const deliberate = changes.filter(({ key, before, after }) => {
    if (before === undefined) return true;
    // Our copy running out says nothing about one that another browser has renewed.
    if (after === undefined) return !hasExpired(before);
    // A renewal that only moves the expiry must not undo another browser's logout or newer login.
    const { value } = cookieOf(before);
    const current = stored.get(key);
    return cookieOf(after).value !== value || (current !== undefined && cookieOf(current).value === value);
  });
  return filterEntries(withChanges(stored, deliberate), (_key, entry) => !hasExpired(entry));
}

function hasExpired(entry: string): boolean {
  const { expires } = cookieOf(entry);
  return expires >= 0 && expires - 1 <= Date.now() / 1000;
}
