import type { CDPSession } from 'playwright-core';
import { parseUrl } from '../../common/url.js';
import { ignore } from '../../common/waiting.js';
import type { Operation } from '../tab/operation.js';
import type { Tab } from '../tab/tab.js';

/** The schemes for which the browser asks for a user name and a password. */
const CHALLENGE = /(?:^|[,\n]\s*)(?:Basic|Digest)\b(?:[^\n]*?realm="([^"]*)")?/i;

const ADVICE =
  'A login prompt is waiting: answer it with handle_dialog, with the user name as promptText, and a secret.';

interface Credentials {
  username: string;
  password: string;
}

/** Opens a modal when the server of a tab's document asks for a login, and answers it. */
export class Logins {
  readonly #byOrigin = new Map<string | undefined, Credentials>();
  #session: CDPSession | undefined;

  constructor(tab: Tab) {
    tab.onEachPage(({ requests }) => {
      this.#byOrigin.clear();
      requests.on('started', ({ isMainDocument }) => {
        if (isMainDocument) tab.modals.close(({ kind }) => kind === 'prompt');
      });
      requests.on('responded', ({ request: { isMainDocument, status, url }, headers }) => {
        const challenge = isMainDocument && status === 401 && CHALLENGE.exec(headers['www-authenticate'] ?? '');
        if (!challenge) return;
        tab.modals.open({
          kind: 'prompt',
          type: 'login',
          advice: ADVICE,
          url,
          message: `${new URL(url).origin} ${challenge[1] ?? ''}`.trim(),
        });
      });
    });
  }

  /** From now on, answers this origin's challenges, and no other's. With no credentials, leaves them to the browser. */
  async answer(operation: Operation, url: string, credentials: Credentials | undefined): Promise<void> {
    const { session } = await operation.link();
    if (session !== this.#session) this.#listen(session);
    if (credentials) this.#byOrigin.set(new URL(url).origin, credentials);
    else this.#byOrigin.delete(new URL(url).origin);
    // The browser passes a challenge on only for a request that is intercepted, and intercepting slows each request.
    const patterns = [...this.#byOrigin.keys()].map((origin) => ({ urlPattern: `${origin}/*` }));
    await operation.step(() =>
      patterns.length > 0
        ? session.send('Fetch.enable', { patterns, handleAuthRequests: true })
        : session.send('Fetch.disable'),
    );
  }

  #listen(session: CDPSession): void {
    this.#session = session;
    const answered = new Set<string>();
    session.on('Fetch.requestPaused', ({ requestId }) => {
      session.send('Fetch.continueRequest', { requestId }).catch(ignore);
    });
    session.on('Fetch.authRequired', ({ requestId, authChallenge: { source, origin } }) => {
      // A second challenge to one request means that the credentials were refused.
      const isFirst = source !== 'Proxy' && !answered.has(requestId);
      const credentials = isFirst ? this.#byOrigin.get(parseUrl(origin)?.origin) : undefined;
      answered.add(requestId);
      const response = credentials ? 'ProvideCredentials' : 'CancelAuth';
      session
        .send('Fetch.continueWithAuth', { requestId, authChallengeResponse: { response, ...credentials } })
        .catch(ignore);
    });
  }
}
