import { AsyncResource } from 'node:async_hooks';
import { ToolFailure } from '../../common/failure.js';
import type { ToolResult } from '../../common/result.js';
import { clip } from '../../common/text.js';
import { untilAborted } from '../../common/waiting.js';
import type { ActivityEvent } from '../activity.js';
import type { SessionServices } from '../services.js';
import { CallQueue, type Place, type Ticket } from './call-queue.js';
import { parseArguments } from './parse-arguments.js';
import { asFailure } from './results.js';
import { runCall } from './run-call.js';
import type { RegisteredTool } from './tool-registry.js';

/** What a host can pass with a call. */
export interface CallOptions {
  /** Ends the call as `interrupted`. */
  signal?: AbortSignal;
  /** Hears each line of progress, such as a command's output. */
  onProgress?(line: string): void;
}

const LABEL_CHARS = 500;
const INTERRUPTIONS = { interrupted: 'The call was interrupted', session_closed: 'The call ended with its session' };

/** The one path of every call: parse, decide, ask, queue, run, report. */
export class Pipeline {
  readonly #parts: SessionServices;
  readonly #queue = new CallQueue();
  readonly #running = new Set<(code: keyof typeof INTERRUPTIONS) => void>();
  #calls = 0;
  #isClosed = false;

  constructor(parts: SessionServices) {
    this.#parts = parts;
  }

  /** Never rejects. The call takes its place in line before this returns. */
  async call(name: string, given: unknown, { signal, onProgress }: CallOptions): Promise<ToolResult> {
    const { registry, guard, limits, results, events, redactor, reportError } = this.#parts;
    const entry = registry.find(name);
    const started = performance.now();
    const activity: ActivityEvent = {
      id: ++this.#calls,
      tool: name,
      kind: kindOf(entry),
      label: clip(name, LABEL_CHARS),
      status: 'running',
      start: Date.now(),
    };
    const abort = new AbortController();
    let hasStarted = false;
    const cancel = (reason: ToolFailure): void => abort.abort(reason);
    const end = (code: keyof typeof INTERRUPTIONS): void => cancel(interrupted(code, hasStarted));
    const interrupt = (): void => end('interrupted');
    // Bound here, or a call that a listener makes would count as the tool's own and go ahead of the queue.
    const progress = AsyncResource.bind((line: string): void => {
      if (activity.status !== 'running') return;
      const shown = redactor.text(String(line));
      events.emit('activity', { ...activity, progress: shown });
      Promise.resolve(shown).then(onProgress).catch(reportError);
    });

    let ticket: Ticket | undefined;
    let result: ToolResult;
    try {
      this.#running.add(end);
      signal?.addEventListener('abort', interrupt);
      if (signal?.aborted) interrupt();
      abort.signal.throwIfAborted();
      if (this.#isClosed) throw new ToolFailure('session_closed', 'The session is closed. Launch another to go on.');
      if (!entry) throw registry.unknown(name);
      guard.requireOffered(entry);
      const args = parseArguments(entry.tool, entry.schema, given, limits.argumentChars);
      if (entry.isBuiltIn && typeof args.pageId === 'string') activity.pageId = args.pageId;
      activity.label = clip(redactor.text(this.#labelOf(entry, args)), LABEL_CHARS);
      ticket = this.#queue.join(this.#placeOf(entry, args), cancel);
      events.emit('activity', { ...activity });

      const caller = { signal: abort.signal, hostSignal: signal, progress };
      const onStart = (): void => {
        hasStarted = true;
      };
      const running = runCall(this.#parts, { ...caller, entry, args, ticket, onStart, cancel });
      const output = await untilAborted(running, abort.signal);
      result = results.ok({ ...output, text: [...this.#notices(entry), output.text].filter(Boolean).join(' ') });
    } catch (error) {
      const failure = asFailure(error, name, entry?.isBuiltIn ?? true);
      result = results.failed(
        failure,
        ticket && failure.status === 'failed' ? this.#notices(entry) : [],
        activity.pageId,
      );
    }
    this.#running.delete(end);
    signal?.removeEventListener?.('abort', interrupt);
    ticket?.leave(result);
    activity.status = result.status;
    const durationMs = Math.round(performance.now() - started);
    events.emit('activity', {
      ...activity,
      durationMs,
      output: result.text,
      ...(result.pageId && { pageId: result.pageId }),
    });
    return result;
  }

  close(): void {
    this.#isClosed = true;
    for (const end of this.#running) end('session_closed');
    this.#queue.close();
  }

  #placeOf(entry: RegisteredTool, args: Record<string, unknown>): Place {
    const { effect, touches, name } = entry.tool;
    if (!entry.isBuiltIn)
      return effect === 'read' && !touches?.commands ? {} : { lane: 'host', isEdit: effect === 'edit' };
    const { pageId, url, path, forceNew } = args;
    if (typeof pageId !== 'string') {
      // Two calls that open one address must find each other's tab.
      return (url ?? path) && !forceNew ? { lane: `${name} ${url ?? path}` } : {};
    }
    const tab = this.#parts.tabs.find(pageId);
    return { lane: `page ${pageId}`, jumps: tab && entry.tool.jumpsQueue?.(tab) };
  }

  #notices(entry: RegisteredTool | undefined): string[] {
    const { previews, host, control } = this.#parts;
    if (!entry?.isBuiltIn) return previews.takeNotices();
    const relaunch =
      host.takeRelaunchNotice() && 'The browser had quit, and was relaunched; its earlier pages are gone.';
    const notices = [relaunch, host.takeStorageNotice(), control.takeNotice(), ...previews.takeNotices()];
    return notices.filter((notice) => typeof notice === 'string');
  }

  /** A label is only for the feed, so a fault in it does not stop the call. */
  #labelOf({ tool }: RegisteredTool, args: Record<string, unknown>): string {
    try {
      const label = tool.label?.(args) ?? tool.name;
      return typeof label === 'string' ? label : (label[this.#parts.locale] ?? label.en ?? tool.name);
    } catch (error) {
      this.#parts.reportError(error);
      return tool.name;
    }
  }
}

function kindOf(entry: RegisteredTool | undefined): ActivityEvent['kind'] {
  if (!entry) return 'other';
  if (entry.isBuiltIn) return 'browser';
  const { kind, effect, touches } = entry.tool;
  if (kind) return kind;
  if (touches?.commands) return 'command';
  if (effect === 'edit') return 'edit';
  return effect === 'read' && touches?.paths ? 'read' : 'other';
}

function interrupted(code: keyof typeof INTERRUPTIONS, hasStarted: boolean): ToolFailure {
  const outcome = hasStarted ? 'while it ran, and may be partly done' : 'before it ran, so nothing was done';
  const message = `${INTERRUPTIONS[code]} ${outcome}. Wait for the user's next message.`;
  return new ToolFailure(code, message, { status: 'interrupted' });
}
