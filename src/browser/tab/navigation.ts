import { ToolFailure } from '../../common/failure.js';
import { ignore, untilAborted, withTimeout } from '../../common/waiting.js';
import type { Operation } from './operation.js';
import { SHOWS_FORM_INSTEAD } from './sent-forms.js';
import type { Tab } from './tab.js';

/** The share of the action's deadline in which a page must show a sign of life. */
const PROBE_SHARE = 1 / 8;

/** Each of these only starts the navigation; `settle` waits for it and judges it. */
export async function goTo(operation: Operation, url: string): Promise<void> {
  operation.trace.url = url;
  const { session } = await operation.link();
  const { connection } = operation.tab;
  const { activity } = connection;
  await operation.step(() => connection.whenReportingRequests());
  activity.expect('navigation');
  const { errorText, isDownload } = await operation.input(() => session.send('Page.navigate', { url }));
  if (errorText === 'net::ERR_ABORTED' || isDownload) activity.met('navigation');
  else if (errorText) activity.failure ??= { url, error: errorText, at: performance.now() };
}

export async function goThroughHistory(operation: Operation, direction: 'back' | 'forward'): Promise<void> {
  const { session } = await operation.link();
  const { currentIndex, entries } = await operation.step(() => session.send('Page.getNavigationHistory'));
  const index = currentIndex + (direction === 'back' ? -1 : 1);
  const entry = entries[index];
  // A new tab starts on a blank page, which is no place to go back to.
  if (!entry || (index === 0 && entry.url === 'about:blank')) {
    throw new ToolFailure('no_history', `There is no page to go ${direction} to. Navigate to a url instead.`);
  }
  operation.tab.connection.activity.expect('navigation');
  await operation.input(() => session.send('Page.navigateToHistoryEntry', { entryId: entry.id }));
}

/** Reloads the page. In place of the answer to a POST, it loads the form's page, and says so. */
export async function loadAgain(operation: Operation): Promise<void> {
  const substitute = await operation.step(() => substituteFor(operation.tab));
  await (substitute ? goTo(operation, substitute) : reload(operation));
}

/** The same for a tab that the person keeps private. Our engine stays out of it, and no one waits to read it. */
export async function loadPrivateAgain(tab: Tab): Promise<void> {
  const substitute = await substituteFor(tab);
  await (substitute ? tab.page.goto(substitute, { waitUntil: 'commit' }) : tab.page.reload({ waitUntil: 'commit' }));
}

/** Where to take a tab that is about to get a fresh page, by the same rule. Call it before the page is replaced. */
export async function repeatableUrl(tab: Tab): Promise<string> {
  return (await substituteFor(tab)) ?? tab.url;
}

/** Reloads even the answer to a POST: only when the person agrees, or the server never took the form. */
export async function reloadAndResend(operation: Operation): Promise<void> {
  operation.tab.connection.forms.allowResend();
  await reload(operation);
}

async function substituteFor(tab: Tab): Promise<string | undefined> {
  const substitute = await tab.connection.forms.substitute();
  if (substitute) tab.report({ kind: 'message', text: SHOWS_FORM_INSTEAD });
  return substitute;
}

async function reload(operation: Operation): Promise<void> {
  const { session } = await operation.link();
  operation.tab.connection.activity.expect('navigation');
  await operation.input(() => session.send('Page.reload'));
}

/** Whether the page can take a navigation, once any script that it is stuck in has been stopped. */
export async function ensureResponsive(tab: Tab, signal: AbortSignal): Promise<boolean> {
  if (tab.state === 'crashed') return false;
  if (tab.dialog || tab.connection.activity.navigation) return true;
  const { session } = await untilAborted(tab.connection.link(), signal);
  const answer = session.send('Runtime.evaluate', { expression: '0' }).then(
    () => true,
    () => tab.state === 'open',
  );
  const ms = tab.environment.limits.actionTimeoutMs * PROBE_SHARE;
  const answers = (): Promise<boolean> => withTimeout(untilAborted(answer, signal), ms, () => tab.dialog !== undefined);
  if (await answers()) return true;
  session.send('Runtime.terminateExecution').catch(ignore);
  return answers();
}
