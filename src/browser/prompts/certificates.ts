import type { CDPSession } from 'playwright-core';
import { ToolFailure } from '../../common/failure.js';
import { ignore } from '../../common/waiting.js';
import type { Operation } from '../tab/operation.js';

const acceptedBySession = new WeakMap<CDPSession, Set<(url: string) => boolean>>();

/** A page did not load, because the browser does not trust its server. */
export class UntrustedCertificate extends ToolFailure {
  readonly url: string;

  constructor(url: string, error: string) {
    const message = "The page did not load, because its server's certificate is not trusted.";
    super('navigation_failed', message, { content: `${url} ${error}` });
    this.url = url;
  }
}

/** Lets this tab past a bad certificate at the URLs that `isAccepted` picks. Every other one is still refused. */
export async function acceptCertificates(operation: Operation, isAccepted: (url: string) => boolean): Promise<void> {
  const { tab } = operation;
  const { session } = await operation.link();
  if (acceptedBySession.get(session)?.add(isAccepted)) return;
  const accepted = new Set([isAccepted]);
  acceptedBySession.set(session, accepted);
  // The newer Security.setIgnoreCertificateErrors would accept any site's.
  session.on('Security.certificateError', ({ eventId, requestURL: url, errorType }) => {
    const action = [...accepted].some((accepts) => accepts(url)) ? 'continue' : 'cancel';
    session.send('Security.handleCertificateError', { eventId, action }).catch(ignore);
    if (action === 'continue') return;
    const { activity } = tab.connection;
    // A navigation that is cancelled here ends as aborted, which does not count as a failure.
    if (activity.navigation?.url === url) activity.failure = { url, error: errorType, at: performance.now() };
    else tab.report({ kind: 'request', text: `request failed: ${url} has a certificate that is not trusted` });
  });
  await operation.step(() => session.send('Security.enable'));
  await operation.step(() => session.send('Security.setOverrideCertificateErrors', { override: true }));
}
