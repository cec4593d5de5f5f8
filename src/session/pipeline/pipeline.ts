import { AsyncResource } from 'node:async_hooks';
import type { Tab } from '../../browser/tab/tab.js';
import { invalidCall, ToolFailure } from '../../common/failure.js';
import { CallHalted, CallProgress } from '../../common/progress.js';
import type { ToolResult } from '../../common/result.js';
import { clip } from '../../common/text.js';
import { ignore, untilAborted } from '../../common/waiting.js';
import type { BrowserOutput, BrowserToolContext } from '../../tools/browser-tool.js';
import { withElementNames } from '../../tools/shared/element-names.js';
import type { ActivityEvent } from '../activity.js';
import type { SessionServices } from '../services.js';
import type { Caller } from '../tool-contexts.js';
import { forgetSeen } from '../undelivered.js';
import { CallQueue, type Place, type Ticket } from './call-queue.js';
import { parseArguments } from './parse-arguments.js';
import { type Arguments, pageIdOf, type RegisteredTool } from './registered-tool.js';
import { restoreUrls } from './restore-urls.js';
import { asHostFailure } from './results.js';
import { runCall } from './run-call.js';

/** What a host can pass with a call. */
export interface CallOptions {
  /** Ends the call as `interrupted`. */
  signal?: AbortSignal;
  /** Hears each line of progress, such as a command's output. */
  onProgress?(line: string): void;
  /** For typed methods and our own adapters: calls our tool of that name, even one that no model is shown. @internal */
  isBuiltIn?: boolean;
  /** Called as the tool starts. Until then, the call can be made again and nothing is done twice. @internal */
  onStart?(): void;
}

/** What a step takes from the call that it is part of. */
type Parent = Pick<Caller, 'calledAt' | 'hostSignal'>;

interface Ending {
  result: ToolResult;
  /** The same, before it was redacted and fenced. */
  outcome: BrowserOutput | ToolFailure;
}

const LABEL_CHARS = 500;

/** The one path of every call: parse, queue, judge, ask, run, report. */
export class Pipeline {
  readonly #services: SessionServices;
  readonly #queue = new CallQueue();
  #calls = 0;

  constructor(services: SessionServices) {
    this.#services = services;
    services.closed.addEventListener('abort', () => this.#queue.close());
  }

  /** Never rejects. The call takes its place in line before this returns. */
  async call(name: string, given: unknown, options: CallOptions): Promise<ToolResult> {
    return (await this.#call(name, given, options)).result;
  }

  async #call(
    name: string,
    given: unknown,
    { signal, onProgress, isBuiltIn, onStart }: CallOptions,
    parent?: Parent,
  ): Promise<Ending> {
    const { registry, browserHost, tabs, results, events, redactor, reportError, closed } = this.#services;
    const tool = registry.find(name, isBuiltIn);
    const started = performance.now();
    const activity: ActivityEvent = {
      id: ++this.#calls,
      tool: name,
      kind: tool?.kind ?? 'other',
      label: clip(name, LABEL_CHARS),
      status: 'running',
      start: Date.now(),
    };
    const abort = new AbortController();
    const callProgress = new CallProgress();
    const cancel = (reason: ToolFailure): void => abort.abort(reason);
    const endWithSession = (): void => cancel(interrupted('session_closed', 'The call ended with its session.'));
    const interrupt = (): void =>
      cancel(
        parent && signal?.reason instanceof ToolFailure
          ? signal.reason
          : interrupted('interrupted', 'The call was interrupted.'),
      );
    // Bound here, or a call that a listener makes would count as the tool's own and go ahead of the queue.
    const progress = AsyncResource.bind((line: string): void => {
      if (activity.status !== 'running') return;
      const shown = redactor.text(String(line));
      events.emit('activity', { ...activity, progress: shown });
      Promise.resolve(shown).then(onProgress).catch(reportError);
    });

    if (tool?.isBuiltIn) browserHost.events.on('progress', progress);

    let ticket: Ticket | undefined;
    let result: ToolResult;
    let outcome: Ending['outcome'];
    try {
      closed.addEventListener('abort', endWithSession);
      signal?.addEventListener('abort', interrupt);
      if (signal?.aborted) interrupt();
      abort.signal.throwIfAborted();
      if (closed.aborted) throw new ToolFailure('session_closed', 'The session is closed. Launch another to go on.');
      if (!tool) throw registry.unknown(name);
      const args = this.#parse(tool, given, (parsed) => {
        activity.label = clip(redactor.text(this.#labelOf(tool, parsed)), LABEL_CHARS);
      });
      const pageId = pageIdOf(tool, args);
      const findTab = (): Tab | undefined => tabs.find(pageId ?? '');
      if (tool.isBuiltIn) restoreUrls(args, tool, redactor, findTab()?.url);
      if (pageId) activity.pageId = pageId;
      const skipsQueue = parent !== undefined || (tool.page?.answersDialog && findTab()?.dialog !== undefined);
      ticket = this.#queue.join({ ...placeInQueue(tool, pageId), skipsQueue }, cancel);
      events.emit('activity', { ...activity });

      const origin = parent ?? { calledAt: started, hostSignal: signal };
      const caller = { ...origin, signal: abort.signal, progress, callProgress, steps: this.#stepsOf(origin) };
      // What a cancelled call has read, or reads as it winds down, is thrown away.
      const discardReadings = (): void => {
        const tab = !parent && abort.signal.aborted ? findTab() : undefined;
        if (tab) forgetSeen(tab);
      };
      const start = (): void => {
        abort.signal.addEventListener('abort', discardReadings);
        onStart?.();
      };
      const running = runCall(this.#services, { ...caller, tool, args, ticket, cancel, onStart: start });
      running.then(discardReadings, ignore);
      const output = await untilAborted(running, abort.signal);
      outcome = {
        ...output,
        text: [...this.#services.takeNotices(tool.isBuiltIn), output.text].filter(Boolean).join(' '),
      };
      result = results.ok(outcome, tool.isBuiltIn);
    } catch (error) {
      const failure = withProgress(asHostFailure(error, name), callProgress, tool);
      if (error instanceof CallHalted && error.code === 'host_error') reportError(error.cause);
      outcome = failure;
      const notices =
        tool && ticket && !parent && failure.status === 'failed' ? this.#services.takeNotices(tool.isBuiltIn) : [];
      result = results.failed(failure, notices, tool?.isBuiltIn ?? true, activity.pageId);
    }
    closed.removeEventListener('abort', endWithSession);
    browserHost.events.off('progress', progress);
    signal?.removeEventListener?.('abort', interrupt);
    ticket?.leave(result);
    activity.status = result.status;
    const durationMs = Math.round(performance.now() - started);
    const record = outcome instanceof ToolFailure ? undefined : outcome.record;
    events.emit('activity', {
      ...activity,
      durationMs,
      ...(result.code && { code: result.code }),
      ...(record && { record: redactor.deep(record, record.url) }),
      output: result.text,
      ...(result.pageId && { pageId: result.pageId }),
    });
    return { result, outcome };
  }

  /** Throws unless the tool is offered, and takes these arguments. A call that is denied still gets its label. */
  #parse(tool: RegisteredTool, given: unknown, label?: (args: Arguments) => void): Arguments {
    const { guard, limits } = this.#services;
    try {
      const args = parseArguments(tool, tool.schema, given, limits.argumentChars);
      if (tool.page) args.pageId ||= this.#onlyPage();
      label?.(args);
      return args;
    } finally {
      // That it is denied matters more than a fault in its arguments.
      guard.requireOffered(tool);
    }
  }

  #onlyPage(): string {
    const ids = this.#services.tabs.all().flatMap(({ id, isVisible }) => (isVisible ? id : []));
    if (ids.length === 1 && ids[0]) return ids[0];
    throw invalidCall(
      ids.length === 0
        ? 'pageId is required, and no page is open. Open one first.'
        : `pageId is required while several pages are open: ${ids.join(', ')}.`,
    );
  }

  #stepsOf(parent: Parent): BrowserToolContext['steps'] {
    return {
      validate: (name, given) => {
        const { registry } = this.#services;
        const tool = registry.find(name);
        if (!tool) throw registry.unknown(name);
        if (!tool.page) {
          throw invalidCall(`${name} does not work on an open page, so it cannot be a step. Call it by itself.`);
        }
        this.#parse(tool, given);
      },
      call: async (name, given, signal) => {
        const { outcome } = await this.#call(name, given, { signal }, parent);
        if (outcome instanceof ToolFailure) throw outcome;
        return outcome;
      },
    };
  }

  /** A label is only for the feed, so a fault in it does not stop the call. */
  #labelOf(tool: RegisteredTool, args: Arguments): string {
    try {
      const { tabs, locale } = this.#services;
      const label = tool.isBuiltIn
        ? tool.definition.label(withElementNames(args, tabs.find(pageIdOf(tool, args) ?? ''), locale))
        : (tool.definition.label?.(args) ?? tool.name);
      return typeof label === 'string' ? label : (label[locale] ?? label.en ?? tool.name);
    } catch (error) {
      this.#services.reportError(error);
      return tool.name;
    }
  }
}

/** Each page has a lane. A host's tools share one, except those that only read. */
function placeInQueue({ isBuiltIn, effect, touches }: RegisteredTool, pageId: string | undefined): Place {
  if (isBuiltIn) return pageId ? { lane: `page ${pageId}` } : {};
  return effect === 'read' && !touches.commands ? {} : { lane: 'host', isEdit: effect === 'edit' };
}

function interrupted(code: 'interrupted' | 'session_closed', what: string): ToolFailure {
  return new CallHalted(code, `${what} Wait for the user's next message.`, { status: 'interrupted' });
}

/** A call that was halted says how far it got. For a tool that only read, there is nothing to say. */
function withProgress(failure: ToolFailure, progress: CallProgress, tool: RegisteredTool | undefined): ToolFailure {
  const onlyRead = tool?.effect === 'read' && !progress.hasStarted && failure.status !== 'interrupted';
  if (!(failure instanceof CallHalted) || onlyRead) return failure;
  return new ToolFailure(failure.code, `${failure.message} ${progress.describe()}`, failure);
}
