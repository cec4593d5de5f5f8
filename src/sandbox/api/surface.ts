import type { Call, Method } from './call.js';
import type { ClassName } from './classes.js';
import * as events from './events.js';
import * as files from './files.js';
import { readHeaders, setExtraHeaders } from './headers.js';
import { plainAriaSnapshot, setDefaultTimeout, setViewportSize, waitForTimeout } from './page-methods.js';
import { fetchForRoute, REQUEST_OPTIONS, request } from './requests.js';
import * as routes from './routes.js';
import * as typing from './typing.js';
import { goto, waitForNavigation, waitForURL } from './urls.js';

type Methods = Record<string, Method>;

function words(list: string): string[] {
  return list.trim().split(/\s+/);
}

/**
 * Playwright merges options over its own parameters, so `goto(allowed, { url: denied })` would go to the second.
 * Only these keys, and those that a method lists for itself, are passed on.
 */
export const COMMON_OPTIONS = new Set(
  words(`animations behavior boxes button caret checked clickCount clip colorScheme contrast delay depth description
  disabled exact expanded force forcedColors fullPage has hasNot hasNotText hasText includeHidden includeShadow
  level mask maskColor media mode modifiers name noWaitAfter omitBackground polling position predicate pressed quality
  reducedMotion referer scale scroll selected sourcePosition state steps strict style targetPosition timeout times trial
  type visible waitUntil`),
);

function methods(style: Method['style'], names: string, arity = 0, more: Partial<Method> = {}): Methods {
  return Object.fromEntries(words(names).map((name) => [name, { style, arity, ...more }]));
}

/** The same methods as a page or a frame has them, with a selector first. */
function bySelector(table: Methods): Methods {
  return Object.fromEntries(
    Object.entries(table).map(([name, method]) => [name, { ...method, arity: method.arity + 1, selectors: 1 }]),
  );
}

const TAKES_TURN = { takesTurn: true };
const ACTS = { ...TAKES_TURN, acts: true };
const READS = { ...TAKES_TURN, readsFields: true };
const SCRIPTS = { ...ACTS, ...READS };
const SELECTS = { selectors: 1 };
/** Builds a locator, from its options too. */
const BUILDS = { selectors: 2, takesObject: true };

const elementActions: Methods = {
  ...methods('timed', 'click dblclick tap hover focus check uncheck', 0, ACTS),
  ...methods('timed', 'isChecked isDisabled isEditable isEnabled isHidden isVisible', 0, TAKES_TURN),
  ...methods('timed', 'setChecked', 1, ACTS),
  ...methods('timed', 'dispatchEvent', 2, ACTS),
  ...methods('timed', 'textContent innerText innerHTML inputValue', 0, READS),
  ...methods('timed', 'getAttribute', 1, READS),
  ...methods('timed', 'fill selectOption', 1, { ...ACTS, run: typing.setValue }),
  ...methods('timed', 'type', 1, { ...ACTS, run: typing.typeInElement }),
  ...methods('timed', 'press', 1, { ...ACTS, run: typing.pressInElement }),
  ...methods('timed', 'setInputFiles', 1, { ...ACTS, run: files.upload }),
};

const screenshot = methods('timed', 'screenshot', 0, { ...READS, options: ['path'], run: files.capturePage });
const ariaSnapshot = methods('timed', 'ariaSnapshot ariaSnapshotJSON', 0, { ...READS, run: plainAriaSnapshot });
const evaluate = methods('async', 'evaluate evaluateHandle', 2, SCRIPTS);

const oneElement: Methods = {
  ...elementActions,
  ...screenshot,
  ...methods('timed', 'boundingBox scrollIntoViewIfNeeded selectText', 0, ACTS),
};

const locating = methods(
  'sync',
  'locator frameLocator getByAltText getByLabel getByPlaceholder getByRole getByTestId getByText getByTitle',
  1,
  BUILDS,
);

const querying: Methods = {
  ...methods('async', '$ $$', 1, { ...TAKES_TURN, ...SELECTS }),
  ...methods('async', '$eval $$eval', 3, { ...SCRIPTS, ...SELECTS }),
  ...methods('timed', 'waitForSelector', 1, SELECTS),
};

const listening: Methods = {
  ...methods('sync', 'on once addListener prependListener', 2, { run: events.listen }),
  ...methods('sync', 'off removeListener', 2, { run: events.stopListening }),
  ...methods('sync', 'removeAllListeners', 1, { run: events.stopListening }),
  ...methods('timed', 'waitForEvent', 1, { run: events.waitForEvent }),
};

const documentMethods: Methods = {
  ...locating,
  ...querying,
  ...evaluate,
  ...bySelector(elementActions),
  ...methods('sync', 'url'),
  ...methods('async', 'title'),
  ...methods('async', 'content', 0, READS),
  ...methods('async', 'addScriptTag addStyleTag', 0, {
    ...SCRIPTS,
    options: words('content path url'),
    run: files.addTag,
  }),
  ...methods('async', 'waitForTimeout', 1, { run: waitForTimeout }),
  ...methods('timed', 'dragAndDrop', 2, { ...ACTS, selectors: 2 }),
  ...methods('timed', 'waitForFunction', 2, READS),
  ...methods('navigation', 'goto', 1, { ...ACTS, run: goto }),
  ...methods('navigation', 'setContent', 1, SCRIPTS),
  ...methods('navigation', 'waitForLoadState', 1),
  ...methods('navigation', 'waitForURL', 1, { run: waitForURL }),
  ...methods('navigation', 'waitForNavigation', 1, { run: waitForNavigation }),
};

const jsHandle: Methods = {
  ...evaluate,
  ...methods('sync', 'asElement'),
  ...methods('async', 'dispose'),
  ...methods('async', 'jsonValue getProperties', 0, READS),
  ...methods('async', 'getProperty', 1, READS),
};

const traffic: Methods = {
  ...methods('sync', 'url frame'),
  ...methods('sync', 'headers', 0, { run: readHeaders }),
  ...methods('async', 'allHeaders headersArray', 0, { run: readHeaders }),
  ...methods('async', 'headerValue', 1, { run: readHeaders }),
};

const responseBody: Methods = {
  ...methods('sync', 'url ok status statusText'),
  ...methods('async', 'body text json securityDetails serverAddr'),
};

const PDF_OPTIONS = `path displayHeaderFooter footerTemplate format headerTemplate height landscape margin outline
  pageRanges preferCSSPageSize printBackground tagged width`;
const OVERRIDES = words('headers method postData url');

/** Everything that the code may call. What is not listed here does not exist for it. */
export const SURFACE = {
  Page: {
    ...documentMethods,
    ...listening,
    ...screenshot,
    ...ariaSnapshot,
    ...methods('property', 'keyboard mouse touchscreen request localStorage sessionStorage'),
    ...methods('sync', 'mainFrame frames workers isClosed viewportSize'),
    ...methods('sync', 'setDefaultTimeout setDefaultNavigationTimeout', 1, { run: setDefaultTimeout }),
    ...methods('blocking', 'getByRef', 1, { run: ({ scope, args }: Call) => scope.guards.locatorFor(String(args[0])) }),
    ...methods('navigation', 'reload goBack goForward', 0, ACTS),
    ...methods('async', 'emulateMedia bringToFront requestGC hideHighlight', 0, ACTS),
    // With no `filter` option: the tab's earlier documents may have been closed to the agent.
    ...methods('async', 'consoleMessages pageErrors clearConsoleMessages clearPageErrors'),
    ...methods('async', 'setViewportSize', 1, { ...ACTS, run: setViewportSize }),
    ...methods('async', 'pdf', 0, { ...READS, options: words(PDF_OPTIONS), run: files.capturePage }),
    ...methods('timed', 'waitForRequest waitForResponse', 1, { run: events.waitForTraffic }),
    ...methods('async', 'route', 2, { run: routes.route }),
    ...methods('async', 'unroute', 2, { run: routes.unroute }),
    ...methods('async', 'unrouteAll', 0, { run: routes.unroute }),
    ...methods('async', 'addInitScript', 2, { run: files.addInitScript }),
    ...methods('async', 'exposeFunction exposeBinding', 2, { run: events.expose }),
    ...methods('async', 'addLocatorHandler', 2, { takesObject: true, run: events.addLocatorHandler }),
    ...methods('async', 'removeLocatorHandler', 1, { takesObject: true, run: events.removeLocatorHandler }),
    ...methods('async', 'setExtraHTTPHeaders', 1, { run: setExtraHeaders }),
  },
  Frame: {
    ...documentMethods,
    ...methods('sync', 'name page parentFrame childFrames isDetached'),
    ...methods('async', 'frameElement'),
  },
  Locator: {
    ...locating,
    ...oneElement,
    ...ariaSnapshot,
    ...methods('sync', 'first last filter visible contentFrame page description', 0, BUILDS),
    ...methods('sync', 'nth and or within describe', 1, BUILDS),
    ...methods('async', 'all count elementHandles normalize highlight hideHighlight', 0, TAKES_TURN),
    ...methods('async', 'allInnerTexts allTextContents', 0, READS),
    ...methods('async', 'evaluateAll', 2, SCRIPTS),
    ...methods('timed', 'evaluate evaluateHandle waitForFunction', 2, SCRIPTS),
    ...methods('timed', 'waitFor elementHandle'),
    ...methods('timed', 'blur', 0, ACTS),
    ...methods('timed', 'dragTo', 1, { ...ACTS, takesObject: true }),
    ...methods('timed', 'drop', 1, { ...ACTS, run: files.drop }),
    ...methods('timed', 'clear', 0, { ...ACTS, run: typing.setValue }),
    ...methods('timed', 'pressSequentially', 1, { ...ACTS, run: typing.typeInElement }),
  },
  FrameLocator: { ...locating, ...methods('sync', 'first last owner'), ...methods('sync', 'nth', 1, BUILDS) },
  ElementHandle: {
    ...jsHandle,
    ...oneElement,
    ...querying,
    ...methods('async', 'contentFrame ownerFrame'),
    ...methods('timed', 'waitForElementState', 1),
  },
  JSHandle: jsHandle,
  Keyboard: {
    ...methods('async', 'press down insertText', 1, { ...ACTS, run: typing.keyAtFocus }),
    ...methods('async', 'type', 1, { ...ACTS, run: typing.typeAtFocus }),
    ...methods('async', 'up', 1, { ...ACTS, run: typing.release }),
  },
  Mouse: {
    ...methods('async', 'click dblclick move wheel', 2, ACTS),
    ...methods('async', 'down', 0, { ...ACTS, run: typing.holdDown }),
    ...methods('async', 'up', 0, { ...ACTS, run: typing.release }),
  },
  Touchscreen: methods('async', 'tap', 2, ACTS),
  WebStorage: {
    ...methods('async', 'items clear', 0, ACTS),
    ...methods('async', 'getItem removeItem', 1, ACTS),
    ...methods('async', 'setItem', 2, ACTS),
  },
  Request: {
    ...traffic,
    ...methods('sync', 'method resourceType isNavigationRequest postData postDataBuffer postDataJSON failure timing'),
    ...methods('sync', 'redirectedFrom redirectedTo existingResponse'),
    ...methods('async', 'response sizes'),
  },
  Response: {
    ...traffic,
    ...responseBody,
    ...methods('sync', 'request fromServiceWorker'),
    ...methods('async', 'finished httpVersion'),
    ...methods('async', 'headerValues', 1, { run: readHeaders }),
  },
  Route: {
    ...methods('sync', 'request'),
    ...methods('async', 'abort', 1, { run: routes.answer }),
    ...methods('async', 'continue fallback', 0, { options: OVERRIDES, run: routes.passOn }),
    ...methods('timed', 'fetch', 0, { options: [...OVERRIDES, 'maxRedirects', 'maxRetries'], run: fetchForRoute }),
    ...methods('async', 'fulfill', 0, {
      options: words('body contentType headers json path response status'),
      run: routes.fulfill,
    }),
  },
  APIRequestContext: methods('timed', 'get post put patch delete head fetch', 1, {
    ...ACTS,
    takesObject: true,
    options: words(REQUEST_OPTIONS),
    run: request,
  }),
  APIResponse: {
    ...responseBody,
    ...methods('sync', 'timing'),
    ...methods('sync', 'headers headersArray', 0, { run: readHeaders }),
    ...methods('async', 'dispose'),
  },
  Dialog: { ...methods('sync', 'type message defaultValue page'), ...methods('async', 'accept dismiss', 1) },
  FileChooser: {
    ...methods('sync', 'element isMultiple page'),
    ...methods('timed', 'setFiles', 1, { ...ACTS, run: files.upload }),
  },
  Download: {
    ...methods('sync', 'url suggestedFilename page'),
    ...methods('async', 'failure', 0, { run: files.downloadFailure }),
    ...methods('async', 'cancel', 0, { run: files.cancelDownload }),
    ...methods('async', 'saveAs', 1, { run: files.saveDownload }),
  },
  ConsoleMessage: methods('sync', 'type text args location timestamp page worker'),
  WebSocket: { ...listening, ...methods('sync', 'url isClosed') },
  Worker: { ...listening, ...evaluate, ...methods('sync', 'url') },
  Disposable: methods('async', 'dispose'),
} satisfies Record<ClassName, Methods>;
