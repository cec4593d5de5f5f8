import { ignore } from '../../common/waiting.js';
import type { CdpTarget } from '../collectors/cdp-targets.js';
import type { NewEvent } from './event-log.js';

const THIRD_PARTY_REASONS = ['UserPreferences', 'ThirdPartyPhaseout'];
const EXPLANATION =
  'third-party cookies blocked: as in an incognito window, a frame or request from another site gets only Partitioned cookies. If it needs others, open it in a page of its own';

/** Says once that a page needed third-party cookies. Chrome blocks them off the record, and has no switch to allow them. */
export class BlockedCookies {
  readonly #report: (event: NewEvent) => void;
  #isReported = false;

  constructor(report: (event: NewEvent) => void) {
    this.#report = report;
  }

  /** For cookies in headers. The target's `Network` domain must be on. */
  followRequests(target: CdpTarget): void {
    const check = (cookies: { blockedReasons: string[] }[] = []): void => {
      // A cookie with another reason too, such as its SameSite, would be blocked in any window.
      const isBlocked = ({ blockedReasons }: { blockedReasons: string[] }): boolean =>
        blockedReasons.length > 0 && blockedReasons.every((reason) => THIRD_PARTY_REASONS.includes(reason));
      if (cookies.some(isBlocked)) this.#reportOnce();
    };
    target.on('Network.responseReceivedExtraInfo', ({ blockedCookies }) => check(blockedCookies));
    target.on('Network.requestWillBeSentExtraInfo', ({ associatedCookies }) => check(associatedCookies));
  }

  /** For `document.cookie` in a cross-process frame. Chromium does not report the refusal, but it reports the use. */
  followScripts(frame: CdpTarget): void {
    if (this.#isReported) return;
    frame.on('Audits.issueAdded', async ({ issue }) => {
      if (issue.details.performanceIssueDetails?.performanceIssueType !== 'DocumentCookie') return;
      frame.send('Audits.disable').catch(ignore);
      const check = {
        expression: 'isSecureContext && document.hasStorageAccess().then((has) => !has)',
        awaitPromise: true,
      };
      if ((await frame.send('Runtime.evaluate', check).catch(ignore))?.result.value === true) this.#reportOnce();
    });
    frame.send('Audits.enable').catch(ignore);
  }

  #reportOnce(): void {
    if (!this.#isReported) this.#report({ kind: 'blocked', text: EXPLANATION, minor: true });
    this.#isReported = true;
  }
}
