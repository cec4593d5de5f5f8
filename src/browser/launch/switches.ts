import { PROXY_BROWSER_ARGS } from '../proxy/browser-args.js';

const DISABLE = '--disable-features=';

/**
 * Chromium heeds only the last such switch, so ours must repeat Playwright's list. A test holds the two together.
 * `ThirdPartyStoragePartitioning` is left out: without it, a frame from another site gets no storage off the record.
 */
const DISABLED_BY_PLAYWRIGHT = [
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'TcpPortRandomizationWin',
  'msEdgeUpdateLaunchServicesPreferredVersion',
  'msForceBrowserSignIn',
];

/** Chromium renders these parts of its own interface ahead of need in every window, even headless. */
const COSTLY_INTERFACE = [
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'PreloadTopChromeWebUI',
];

/** Sends the structure of each form to Google. Playwright's own switches stop the other background requests. */
const BACKGROUND_REQUESTS = ['AutofillServerCommunication'];

/** The headless shell prints each page's console, of which Playwright keeps the last lines whatever their size. */
const NO_CONSOLE_IN_LOG = ['--enable-logging=stderr', '--log-level=1'];

/** The user's switches and ours. The filtering proxy's leave no other way out, and come last so that nothing overrides them. */
export function switchesWith(args: readonly string[] = [], { filtered = true, executablePath = '' } = {}): string[] {
  const theirs = args.filter((arg) => arg.startsWith(DISABLE)).map((arg) => arg.slice(DISABLE.length));
  return [
    ...(/headless[-_]shell/.test(executablePath) ? NO_CONSOLE_IN_LOG : []),
    ...args.filter((arg) => !arg.startsWith(DISABLE)),
    DISABLE + [...DISABLED_BY_PLAYWRIGHT, ...COSTLY_INTERFACE, ...BACKGROUND_REQUESTS, ...theirs].join(),
    ...(filtered ? PROXY_BROWSER_ARGS : []),
  ];
}
