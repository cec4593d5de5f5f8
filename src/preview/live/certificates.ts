import type { Operation } from '../../browser/tab/operation.js';
import { ignore } from '../../common/waiting.js';

const arranged = new WeakSet<object>();

/** Lets this tab past a bad certificate at the addresses that `isPreview` picks. Every other one is still refused. */
export async function acceptCertificates(operation: Operation, isPreview: (url: string) => boolean): Promise<void> {
  const { session } = await operation.link();
  if (arranged.has(session)) return;
  arranged.add(session);
  // The newer Security.setIgnoreCertificateErrors would accept any site's.
  session.on('Security.certificateError', ({ eventId, requestURL }) => {
    const action = isPreview(requestURL) ? 'continue' : 'cancel';
    session.send('Security.handleCertificateError', { eventId, action }).catch(ignore);
    if (action === 'continue') return;
    operation.tab.report({
      kind: 'request',
      text: `request failed: ${requestURL} has a certificate that is not trusted`,
    });
  });
  await operation.step(() => session.send('Security.enable'));
  await operation.step(() => session.send('Security.setOverrideCertificateErrors', { override: true }));
}
