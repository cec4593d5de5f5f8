import { ignore } from '../../common/waiting.js';
import type { CdpResult, CdpTarget } from './cdp-targets.js';
import { expandedText, formatArguments, isAbridged, previewText, type RemoteObject } from './console-format.js';
import type { ConsoleLevel, ConsoleMessage } from './console-log.js';

type ExceptionDetails = NonNullable<CdpResult<'Runtime.evaluate'>['exceptionDetails']>;
type CallFrame = NonNullable<ExceptionDetails['stackTrace']>['callFrames'][number];

const LEVELS: Record<string, ConsoleLevel> = {
  verbose: 'debug',
  debug: 'debug',
  info: 'info',
  warning: 'warning',
  error: 'error',
  assert: 'error',
};
const SILENT_CALLS = new Set(['endGroup', 'clear', 'profile', 'profileEnd']);
/** Enough to get past a framework's wrappers around the console. */
const CALL_FRAMES = 12;
/** Frames of our hooks, which have no file. */
const HOOK_FRAME = /\n\s+at (?:.*\(<anonymous>:\d+:\d+\)|<anonymous>:\d+:\d+)$/gm;
/** The browser's own echo of a failed request. */
const ECHO = /^Failed to load resource: /;
/** A frame that allows no scripts says this of ours too, in the same words, so it is no sign of a fault. */
const BLOCKED_SCRIPT = /^Blocked script execution in /;
/** The browser keeps each logged object alive for us until we let go of it. */
const RELEASE_EVERY = 1000;

export interface ConsoleListener {
  /** `expand` is given if the text leaves out nested values, and gives the whole text. */
  onMessage(message: ConsoleMessage, expand?: () => Promise<string>): void;
  /** A request failed before we listened, as in the first moments of a popup. */
  onEarlyFailure(url: string, reason: string): void;
}

/** Follows one target's console calls, uncaught exceptions and the browser's own messages. */
export function collectConsole(
  target: CdpTarget,
  listener: ConsoleListener,
  { skipsBacklog }: { skipsBacklog: boolean },
): void {
  const origins = new Map<number, string>();
  // The browser replays earlier messages before it answers the command that enables them.
  const isLive = { Runtime: false, Log: false };
  let calls = 0;

  function deliver(message: Omit<ConsoleMessage, 'text' | 'at'>, prefix: string, args: RemoteObject[]): void {
    if (skipsBacklog && !isLive.Runtime) return;
    const textOf = (texts: string[]): string => prefix + formatArguments(args, texts).replace(HOOK_FRAME, '');
    const expand = async (): Promise<string> => textOf(await Promise.all(args.map((arg) => expandedText(target, arg))));
    const text = textOf(args.map(previewText));
    listener.onMessage({ ...message, text, at: Date.now() }, args.some(isAbridged) ? expand : undefined);
    if (++calls % RELEASE_EVERY === 0)
      target.send('Runtime.releaseObjectGroup', { objectGroup: 'console' }).catch(ignore);
  }

  target.on('Runtime.executionContextCreated', ({ context }) => origins.set(context.id, context.origin));
  target.on('Runtime.executionContextDestroyed', ({ executionContextId }) => origins.delete(executionContextId));
  target.on('Runtime.executionContextsCleared', () => origins.clear());
  target.on('Runtime.consoleAPICalled', ({ type, args, stackTrace, executionContextId }) => {
    const frameUrl = origins.get(executionContextId);
    if (frameUrl === undefined || SILENT_CALLS.has(type)) return;
    const message = { level: LEVELS[type] ?? 'log', isException: false, callStack: stackText(stackTrace?.callFrames) };
    const trace: RemoteObject[] = type === 'trace' ? [{ type: 'string', value: `\n${message.callStack}` }] : [];
    deliver({ ...message, frameUrl }, type === 'assert' ? 'Assertion failed: ' : '', [...args, ...trace]);
  });
  target.on('Runtime.exceptionThrown', ({ exceptionDetails: details }) => {
    const { exception, text, stackTrace, url = '', lineNumber, columnNumber, executionContextId = 0 } = details;
    // A script that does not parse has a place and no stack.
    const callStack = stackText(stackTrace?.callFrames ?? [{ functionName: '', url, lineNumber, columnNumber }]);
    const thrown: RemoteObject = exception ?? { type: 'string', value: text.replace(/^Uncaught /, '') };
    const frameUrl = origins.get(executionContextId) ?? url;
    deliver({ level: 'error', isException: true, callStack, frameUrl }, '', [thrown]);
  });
  target.on('Log.entryAdded', ({ entry: { source, level, text, url = '', stackTrace } }) => {
    // A worker's messages come from its own target.
    if (source === 'worker' || (skipsBacklog && !isLive.Log)) return;
    if (ECHO.test(text)) {
      if (!isLive.Log) listener.onEarlyFailure(url, text.replace(ECHO, '').replace(/^.*status of (\d+).*/, 'HTTP $1'));
      return;
    }
    const severity = BLOCKED_SCRIPT.test(text) ? 'debug' : (LEVELS[level] ?? 'log');
    const message = { level: severity, isException: false, text, at: Date.now() };
    // Its URL is that of a script or a document, which is all that tells which frame it is about.
    listener.onMessage({ ...message, frameUrl: url, callStack: stackText(stackTrace?.callFrames) });
  });
  for (const domain of ['Runtime', 'Log'] as const) {
    target.send(`${domain}.enable`).then(() => {
      isLive[domain] = true;
    }, ignore);
  }
}

function stackText(frames: Omit<CallFrame, 'scriptId'>[] = []): string {
  return frames
    .filter(({ url }) => url !== '')
    .slice(0, CALL_FRAMES)
    .map(({ functionName, url, lineNumber, columnNumber }) => {
      const place = `${url}:${lineNumber + 1}:${columnNumber + 1}`;
      return `    at ${functionName ? `${functionName} (${place})` : place}`;
    })
    .join('\n');
}
