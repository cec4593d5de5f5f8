import type { CDPSession } from 'playwright-core';
import { ToolFailure } from '../../common/failure.js';
import { localized } from '../../common/locales/index.js';
import { parseUrl } from '../../common/url.js';
import { ignore } from '../../common/waiting.js';
import type { FeatureCall, TabFeature } from '../tab/feature.js';
import { goTo, reloadAndResend } from '../tab/navigation.js';
import { NavigationFailed } from '../tab/navigation-failure.js';
import type { Operation } from '../tab/operation.js';
import type { Tab } from '../tab/tab.js';

/** Where a page's certificate is not trusted, asks the person, and goes on if they accept it. */
export class Certificates implements TabFeature {
  readonly #tab: Tab;
  readonly #acceptedHosts: Set<string>;
  /** One host can redirect to another, so an operation may try several, each once. */
  readonly #tried = new WeakMap<Operation, Set<string>>();
  #session: CDPSession | undefined;
  #isAccepted: (url: string) => boolean = () => false;

  /** The hosts that the person has accepted, with their ports, are shared by a session's tabs and never stored. */
  constructor(tab: Tab, acceptedHosts = new Set<string>()) {
    this.#tab = tab;
    this.#acceptedHosts = acceptedHosts;
  }

  async afterSettling(operation: Operation, call: FeatureCall, error: unknown): Promise<boolean> {
    if (!(error instanceof NavigationFailed && error.reason.includes('ERR_CERT_'))) return false;
    const { host } = new URL(error.url);
    const tried = this.#tried.get(operation) ?? new Set();
    if (tried.has(host)) return false;
    this.#tried.set(operation, tried.add(host));
    if (!this.#acceptedHosts.has(host)) await ask(call, host, error);
    this.#acceptedHosts.add(host);
    await this.accept(operation);
    const { activity } = this.#tab.connection;
    activity.failure = undefined;
    await (activity.unreachable === error.url ? reloadAndResend(operation) : goTo(operation, error.url));
    return true;
  }

  /** Lets the tab past a bad certificate at the accepted hosts, and at the URLs that `isAccepted` picks. */
  async accept(operation: Operation, isAccepted = this.#isAccepted): Promise<void> {
    const tab = this.#tab;
    const { session } = await operation.link();
    this.#isAccepted = isAccepted;
    if (session === this.#session) return;
    this.#session = session;
    // The newer Security.setIgnoreCertificateErrors would accept any site's.
    session.on('Security.certificateError', ({ eventId, requestURL: url, errorType }) => {
      const action =
        this.#acceptedHosts.has(parseUrl(url)?.host ?? '') || this.#isAccepted(url) ? 'continue' : 'cancel';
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
}

async function ask({ confirm }: FeatureCall, host: string, { message, content }: ToolFailure): Promise<void> {
  const question = {
    title: localized('Accept an Untrusted Certificate?'),
    message: localized(
      'The certificate of {0} is not trusted, so someone else may be answering in its name. Let the agent use it until this session ends?',
      host,
    ),
    detail: content,
  };
  await confirm(question).catch((refusal: unknown) => {
    if (!(refusal instanceof ToolFailure) || refusal.status !== 'declined') throw refusal;
    throw new ToolFailure(refusal.code, `${message} ${refusal.message}`, { status: 'declined', content });
  });
}
