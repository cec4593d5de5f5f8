import { acceptCertificates, UntrustedCertificate } from '../../browser/prompts/certificates.js';
import type { TabEnvironment } from '../../browser/tab/environment.js';
import { goTo, reload } from '../../browser/tab/navigation.js';
import type { Operation } from '../../browser/tab/operation.js';
import { type SettleOutcome, settle } from '../../browser/tab/settle.js';
import { ToolFailure } from '../../common/failure.js';
import { parseUrl } from '../../common/url.js';
import type { BrowserToolContext } from '../browser-tool.js';

/** The hosts, with their ports, that the person has accepted in each session. This is never stored. */
const acceptedHosts = new WeakMap<TabEnvironment, Set<string | undefined>>();

/** As `settle`, but where a page's certificate is not trusted, it asks the person and goes on if they accept. */
export async function settlePastCertificates(
  context: BrowserToolContext,
  operation: Operation,
): Promise<SettleOutcome> {
  const { tab } = operation;
  const accepted = acceptedHosts.get(tab.environment) ?? new Set();
  acceptedHosts.set(tab.environment, accepted);
  // One host can redirect to another.
  const tried = new Set<string>();
  for (;;) {
    try {
      return await settle(operation);
    } catch (error) {
      if (!(error instanceof UntrustedCertificate)) throw error;
      const { host } = new URL(error.url);
      if (tried.has(host)) throw error;
      tried.add(host);
      if (!accepted.has(host)) await ask(context, host, error);
      accepted.add(host);
      await acceptCertificates(operation, (url) => accepted.has(parseUrl(url)?.host));
      const { activity } = tab.connection;
      activity.failure = undefined;
      await (activity.unreachable === error.url ? reload(operation) : goTo(operation, error.url));
    }
  }
}

async function ask(context: BrowserToolContext, host: string, { message, content }: ToolFailure): Promise<void> {
  const question = {
    title: { en: 'Accept an Untrusted Certificate?', ru: 'Принять недоверенный сертификат?' },
    message: {
      en: `The certificate of ${host} is not trusted, so someone else may be answering in its name. Let the agent use it until this session ends?`,
      ru: `Сертификат ${host} не является доверенным: от его имени может отвечать кто-то другой. Разрешить агенту работать с ним до конца сеанса?`,
    },
    detail: content,
  };
  await context.confirm(question).catch((refusal: unknown) => {
    if (!(refusal instanceof ToolFailure) || refusal.status !== 'declined') throw refusal;
    throw new ToolFailure(refusal.code, `${message} ${refusal.message}`, { status: 'declined', content });
  });
}
