import type { ConditionChanges } from '../browser/conditions/conditions.js';
import { contentTypeOf, isAnswered, type Mock } from '../browser/conditions/mock.js';
import { UrlGlob } from '../browser/conditions/url-glob.js';
import { parseUrl } from '../common/url.js';
import type { Scope } from './inputs.js';
import type { Recorded, RecordedCall } from './recorded-call.js';
import { optionsLiteral, stringLiteral } from './source-text.js';

/** Playwright's clock knows only the timers that are set after it, so a test that needs it starts with it. */
export function movesClock(entry: Recorded): boolean {
  return entry.kind === 'call' && entry.tool === 'set_conditions' && Boolean(entry.args.time ?? entry.args.advanceMs);
}

/** The Playwright calls that set the same conditions. */
export function conditionExpressions({ args, urls }: RecordedCall, scope: Scope): string[] {
  const { mocks, offline, time, advanceMs, reset }: ConditionChanges = args;
  const { page } = scope;
  const isOffline = offline ?? (reset ? false : undefined);
  const date = time ? stringLiteral(new Date(time).toISOString()) : reset && scope.hasClock ? '' : undefined;
  return [
    (reset || mocks?.length === 0) && `${page}.context().unrouteAll({ behavior: 'ignoreErrors' })`,
    ...(mocks ?? []).map((mock) => `${scope.use('mock')}(${page}, ${mockArguments(mock, urls[0])})`),
    date !== undefined && `${page}.clock.setSystemTime(new Date(${date}))`,
    isOffline !== undefined && `${page}.context().setOffline(${isOffline})`,
    advanceMs && `${page}.clock.fastForward(${advanceMs})`,
  ].filter((each) => typeof each === 'string');
}

function mockArguments(mock: Mock, pageUrl = ''): string {
  const { url, method, status = 200, body, delayMs, abort } = mock;
  // The app may run on another port in the test.
  const origin = parseUrl(pageUrl)?.origin ?? '';
  const glob = new UrlGlob(url.startsWith(`${origin}/`) ? url.slice(origin.length) : url);
  const options = optionsLiteral({
    method: method && stringLiteral(method),
    status: isAnswered(mock) ? status : undefined,
    contentType: body ? stringLiteral(contentTypeOf(body)) : undefined,
    body: body ? stringLiteral(body) : undefined,
    delayMs,
    abort: abort ? 'true' : undefined,
  });
  return `/${glob.source}/, ${options}`;
}
