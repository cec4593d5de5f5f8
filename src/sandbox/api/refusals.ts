import { denial, type ToolFailure } from '../../common/failure.js';

const ONE_TAB = 'Code reaches only this page. A new tab is reported with its pageId: pass that to the browser tools.';
const NO_COOKIES = 'Stored cookies are closed to you. Requests send them by themselves.';

const ALTERNATIVES: [members: string, advice: string][] = [
  [
    'context browser',
    'The context, the browser, CDP and stored cookies are closed to you. Use the methods of page, and open_browser_page for another tab.',
  ],
  ['popup opener', ONE_TAB],
  ['close', 'Use the close_page tool.'],
  ['cookies addCookies clearCookies storageState', NO_COOKIES],
  ['clock', 'It would change the time in every tab. Use set_conditions.'],
  ['pause pickLocator cancelPickLocator', 'There is no inspector. Use read_page to find an element.'],
  ['routeFromHAR', 'Use page.route with route.fulfill.'],
  ['routeWebSocket', "It could not be undone afterwards. Watch the frames with page.on('websocket')."],
  ['requests', "Earlier requests may hold a login. Collect new ones with page.on('request')."],
  ['path createReadStream delete', 'Use download.saveAs with a path in the workspace.'],
  ['video screencast coverage tracing', 'Use screenshot_page, or measure with page.evaluate.'],
  ['serviceWorker webmcp', 'Use page.evaluate.'],
  ['setViewport', 'Use page.setViewportSize.'],
  ['$x waitForXPath', "Use page.locator('xpath=…')."],
  ['select', 'Use selectOption.'],
  ['waitFor', 'Use locator.waitFor, page.waitForSelector or page.waitForTimeout.'],
];

export function adviceFor(member: string): string | undefined {
  return ALTERNATIVES.find(([members]) => members.split(' ').includes(member))?.[1];
}

export function notPermitted(label: string, member: string): ToolFailure {
  const advice = adviceFor(member) ?? 'Use the page, frame, locator, keyboard and mouse methods, or page.evaluate.';
  return denial('not_permitted', `${label} is not available. ${advice}`);
}

export function otherTabDenial(): ToolFailure {
  return denial('not_permitted', ONE_TAB);
}

const MISSING_GLOBALS: [names: string, advice: string][] = [
  [
    'document window location localStorage sessionStorage navigator getComputedStyle Intl',
    'The code runs outside the page: use it inside page.evaluate(() => …).',
  ],
  ['fetch XMLHttpRequest', 'Use page.request.get, or fetch inside page.evaluate.'],
  ['require process module fs path __dirname global', 'There is no Node here, only page.'],
  ['context browser chromium playwright', 'Only page is in scope. Use open_browser_page for another tab.'],
  ['expect test assert', 'There is no test runner: wait with locator.waitFor(), and return what you want to check.'],
];

/** What to do about a ReferenceError for a name that models reach for from habit. */
export function adviceForMissing(message: string): string | undefined {
  if (message.startsWith('could not load module')) return adviceForMissing('require is not defined');
  const name = /^'?(\w+)'? is not defined/.exec(message)?.[1] ?? '';
  return MISSING_GLOBALS.find(([names]) => names.split(' ').includes(name))?.[1];
}
