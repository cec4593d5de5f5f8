import type { Operation } from '../browser/tab/operation.js';
import { parseUrl } from '../common/url.js';
import { ignore, withTimeout } from '../common/waiting.js';
import type { Hidden } from '../redaction/marks.js';

/**
 * Call this before a tab's first load, and what it returns after it. That says whether the site seems to have had a
 * session already: in a cookie, or as a credential in web storage.
 */
export function watchForLogin(
  { tab, trace }: Operation,
  findSecrets: (text: string) => Hidden[],
): () => Promise<boolean> {
  const cookies = tab.page.context().cookies().catch(ignore);
  const isCredential = ([name, value]: [string, string]): boolean =>
    !/[cx]srf/i.test(name) && [`${name}=${value}`, value].some((text) => findSecrets(text).length > 0);

  async function check(): Promise<boolean> {
    const host = `.${parseUrl(trace.url ?? '')?.hostname}`;
    const own = ((await cookies) ?? []).filter(({ domain }) => host.endsWith(domain.replace(/^\.?/, '.')));
    // A cookie that scripts cannot read is most often a login.
    if (own.some(({ httpOnly, name, value }) => httpOnly || isCredential([name, value]))) return true;
    const { worlds } = await tab.connection.link();
    return (await (await worlds.main()).call('storedEntries')).some(isCredential);
  }
  return () =>
    withTimeout(
      check().catch(() => false),
      tab.environment.limits.actionTimeoutMs,
      () => false,
    );
}
