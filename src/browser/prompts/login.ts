import type { RequestTracker } from '../collectors/request-tracker.js';
import type { ModalState } from '../tab/modal.js';

/** The schemes for which the browser asks for a user name and a password. */
const CHALLENGE = /(?:^|[,\n]\s*)(?:Basic|Digest)\b(?:[^\n]*?realm="([^"]*)")?/i;

/** Opens a modal when the server of a tab's document asks for a login. It lasts until the next navigation. */
export function followLogins(requests: RequestTracker, modals: ModalState): void {
  requests.on('started', ({ isMainDocument }) => {
    if (isMainDocument) modals.close(({ kind }) => kind === 'login');
  });
  requests.on('responded', ({ request: { isMainDocument, status, url }, headers }) => {
    if (!isMainDocument || status !== 401) return;
    const [, header = ''] = Object.entries(headers).find(([name]) => name.toLowerCase() === 'www-authenticate') ?? [];
    const challenge = CHALLENGE.exec(header);
    if (challenge) modals.open({ kind: 'login', url, realm: challenge[1] ?? '' });
  });
}
