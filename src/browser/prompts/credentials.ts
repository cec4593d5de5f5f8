import type { CDPSession } from 'playwright-core';
import { parseUrl } from '../../common/url.js';
import { ignore } from '../../common/waiting.js';
import type { Operation } from '../tab/operation.js';

export interface Credentials {
  username: string;
  password: string;
}

/** For each tab's CDP session, by origin. */
const answers = new WeakMap<CDPSession, Map<string | undefined, Credentials>>();

/** From now on, answers this origin's challenges in this tab. No other origin is given the credentials. */
export async function answerChallenges(operation: Operation, url: string, credentials: Credentials): Promise<void> {
  const { session } = await operation.link();
  const byOrigin = answers.get(session) ?? listen(session);
  byOrigin.set(new URL(url).origin, credentials);
  await operation.step(() => intercept(session, byOrigin));
}

/** Leaves this origin's challenges to the browser again. */
export async function forgetCredentials(operation: Operation, url: string): Promise<void> {
  const { session } = await operation.link();
  const byOrigin = answers.get(session);
  if (byOrigin?.delete(new URL(url).origin)) await operation.step(() => intercept(session, byOrigin));
}

/** The browser passes a challenge on only for a request that is intercepted, and intercepting slows each request. */
function intercept(session: CDPSession, byOrigin: Map<string | undefined, Credentials>): Promise<unknown> {
  const patterns = [...byOrigin.keys()].map((origin) => ({ urlPattern: `${origin}/*` }));
  return patterns.length > 0
    ? session.send('Fetch.enable', { patterns, handleAuthRequests: true })
    : session.send('Fetch.disable');
}

function listen(session: CDPSession): Map<string | undefined, Credentials> {
  const byOrigin = new Map<string | undefined, Credentials>();
  const answered = new Set<string>();
  answers.set(session, byOrigin);
  session.on('Fetch.requestPaused', ({ requestId }) => {
    session.send('Fetch.continueRequest', { requestId }).catch(ignore);
  });
  session.on('Fetch.authRequired', ({ requestId, authChallenge: { source, origin } }) => {
    // A second challenge to one request means that the credentials were refused.
    const isFirst = source !== 'Proxy' && !answered.has(requestId);
    const credentials = isFirst ? byOrigin.get(parseUrl(origin)?.origin) : undefined;
    answered.add(requestId);
    const authChallengeResponse = {
      response: credentials ? 'ProvideCredentials' : 'CancelAuth',
      ...credentials,
    } as const;
    session.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(ignore);
  });
  return byOrigin;
}
