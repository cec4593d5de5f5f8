import { causeOf } from '../browser/tab/page-events.js';
import type { Tab } from '../browser/tab/tab.js';
import { messageOf } from '../common/failure.js';
import { ignore, untilAborted } from '../common/waiting.js';
import { urlArgument } from '../tools/shared/arguments.js';
import type { SessionServices } from './services.js';

/** Opens a tab for the person, and waits for its document, though not past a dialog, which is theirs to answer. */
export async function openUserPage({ tabs, limits, closed }: SessionServices, given: string): Promise<Tab> {
  closed.throwIfAborted();
  const { data: url } = urlArgument.safeParse(given);
  if (!url) throw new Error(`${JSON.stringify(given)} is not a URL. Give one such as https://example.com/.`);
  const tab = await tabs.open('person', closed);
  const { page, environment } = tab;
  try {
    await untilAborted(page.goto(url, { waitUntil: 'commit', timeout: limits.navigationTimeoutMs }), closed);
  } catch (error) {
    await tabs.close(tab);
    const { effect, reason } = environment.decideHost(url);
    const [failure = ''] = /net::\w+|Timeout \d+ms exceeded/.exec(messageOf(error)) ?? messageOf(error).split('\n');
    const cause = effect === 'deny' && url.startsWith('http') ? reason : causeOf(url, failure, environment);
    throw new Error(`${url} did not load: ${cause}`, { cause: error });
  }
  if (!tab.dialog) {
    const options = { timeout: Math.max(limits.settleMs, 1) };
    const ready = page.waitForLoadState('load', options).then(() => tab.connection.followFields());
    await Promise.race([ready, page.waitForEvent('dialog', options)]).catch(ignore);
  }
  await tab.refreshTitle();
  return tab;
}
