import type { ConsoleMessage, Frame, Request, Response, Route } from 'playwright-core';
import type { Guards } from '../guards.js';
import { frameOfRequest, isOpenAddress, isOpenFrame } from './urls.js';

/** Playwright does not export its classes, so each is known by a public method. The first match counts. */
const DISTINCTIVE_METHODS = [
  ['newPage', undefined],
  ['mainFrame', 'Page'],
  ['childFrames', 'Frame'],
  ['evaluateAll', 'Locator'],
  ['owner', 'FrameLocator'],
  ['ownerFrame', 'ElementHandle'],
  ['jsonValue', 'JSHandle'],
  ['insertText', 'Keyboard'],
  ['wheel', 'Mouse'],
  ['tap', 'Touchscreen'],
  ['getItem', 'WebStorage'],
  ['postData', 'Request'],
  ['fromServiceWorker', 'Response'],
  ['fulfill', 'Route'],
  ['patch', 'APIRequestContext'],
  ['statusText', 'APIResponse'],
  ['dismiss', 'Dialog'],
  ['setFiles', 'FileChooser'],
  ['suggestedFilename', 'Download'],
  ['location', 'ConsoleMessage'],
  ['isClosed', 'WebSocket'],
  ['evaluate', 'Worker'],
  ['dispose', 'Disposable'],
] as const;

/** The classes of Playwright that code can reach. */
export type ClassName = NonNullable<(typeof DISTINCTIVE_METHODS)[number][1]>;

export function classNameOf(value: unknown): ClassName | undefined {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return undefined;
  if (Object.getPrototypeOf(value) === Object.prototype) return undefined;
  return DISTINCTIVE_METHODS.find(([method]) => typeof Reflect.get(value, method) === 'function')?.[1];
}

/** Whether an object comes from a document that the agent may not look into, as far as the object itself tells. */
export function isClosedToAgent(guards: Guards, subject: unknown): boolean {
  switch (classNameOf(subject)) {
    case 'Frame':
      return !isOpenFrame(guards, subject as Frame);
    case 'Route':
      return isClosedToAgent(guards, (subject as Route).request());
    case 'Request':
      return !isOpenFrame(guards, frameOfRequest(subject as Request));
    case 'Response': {
      const response = subject as Response;
      return !isOpenAddress(guards, response.url()) || isClosedToAgent(guards, response.request());
    }
    case 'ConsoleMessage': {
      // A failed load is logged under the URL that failed, but the message is the open page's own.
      const message = subject as ConsoleMessage;
      return message.args().length > 0 && !isOpenAddress(guards, message.location().url);
    }
    case 'Page':
    case 'Worker':
    case 'WebSocket':
    case 'Download':
      return !isOpenAddress(guards, (subject as { url(): string }).url());
    default:
      return false;
  }
}

/** The name by which Playwright's own messages call such an object. */
export function labelOf(className: ClassName): string {
  return className.replace(/^(API|JS|.)/, (start) => start.toLowerCase());
}

/** How an object reads in a log or a result. */
export function describe(className: ClassName, subject: object): string {
  if (className === 'Locator' || className === 'JSHandle' || className === 'ElementHandle') return String(subject);
  const facts = ['method', 'status', 'url', 'message'].flatMap(
    (name) => Reflect.get(subject, name)?.call(subject) ?? [],
  );
  if (className === 'ConsoleMessage') facts.push((subject as ConsoleMessage).text());
  return `[${[className, ...facts].join(' ')}]`;
}
