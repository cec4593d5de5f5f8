import { AsyncResource } from 'node:async_hooks';
import { ToolFailure } from '../common/failure.js';
import type { Localized, ToolResult } from '../common/result.js';
import { ignore, untilAborted } from '../common/waiting.js';
import type { ActivityEvent } from './activity.js';
import { parseArguments } from './parse.js';
import type { Parts } from './parts.js';
import { type Place, Queue, type Ticket } from './queue.js';
import type { Entry } from './registry.js';
import { asFailure } from './results.js';
import { runCall } from './run-call.js';

/** What a host can pass with a call. */
export interface CallOptions {
  /** Ends the call as `interrupted`. */
  signal?: AbortSignal;
  /** Hears each line of progress, such as a command's output. */
  onProgress?(line: string): void;
}

/** The one path of every call: parse, decide, ask, queue, run, report. */
export class Pipeline {
  readonly #parts: Parts;
  readonly #queue = new Queue();
  readonly #running = new Set<AbortController>();
  #calls = 0;
  #isClosed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Never rejects. The call takes its place in line before this returns. */
  async call(name: string, given: unknown, { signal, onProgress }: CallOptions): Promise<ToolResult> {
    const { registry, guard, limits, results, events, redactor } = this.#parts;
    const entry = registry.find(name);
    const started = performance.now();
    const activity: ActivityEvent = {
      id: ++this.#calls,
      tool: name,
      kind: kindOf(entry),
      label: name,
      status: 'running',
      start: Date.now(),
    };
    const abort = new AbortController();
    const interrupt = (): void => abort.abort(interrupted('interrupted', 'The call was interrupted'));
    // Bound here, or a call that a listener makes would count as the tool's own and go ahead of the queue.
    const progress = AsyncResource.bind((line: string): void => {
      if (activity.status !== 'running') return;
      const shown = redactor.text(line);
      events.emit('activity', { ...activity, progress: shown });
      Promise.resolve(shown).then(onProgress).catch(ignore);
    });

    let ticket: Ticket | undefined;
    let result: ToolResult;
    try {
      this.#running.add(abort);
      signal?.addEventListener('abort', interrupt);
      if (signal?.aborted) interrupt();
      abort.signal.throwIfAborted();
      if (this.#isClosed) throw new ToolFailure('session_closed', 'The session is closed. Launch another to go on.');
      if (!entry) throw registry.unknown(name);
      guard.requireOffered(entry);
      const args = parseArguments(entry.tool, entry.schema, given, limits.argumentChars);
      if (entry.isBuiltIn && typeof args.pageId === 'string') activity.pageId = args.pageId;
      activity.label = redactor.text(this.#inLocale(entry.tool.label?.(args) ?? name));
      ticket = this.#queue.join(this.#placeOf(entry, args), (reason) => abort.abort(reason));
      events.emit('activity', { ...activity });

      const running = runCall(this.#parts, { entry, args, signal: abort.signal, hostSignal: signal, ticket, progress });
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
    this.#running.delete(abort);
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
    for (const abort of this.#running)
      abort.abort(interrupted('session_closed', 'The session was closed during the call'));
  }

  #placeOf(entry: Entry, args: Record<string, unknown>): Place {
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

  #notices(entry: Entry | undefined): string[] {
    if (!entry?.isBuiltIn) return [];
    const relaunch =
      this.#parts.host.takeRelaunchNotice() && 'The browser had quit, and was relaunched; its earlier pages are gone.';
    return [relaunch, this.#parts.control.takeNotice()].filter((notice) => typeof notice === 'string');
  }

  #inLocale(text: Localized | string): string {
    return typeof text === 'string' ? text : text[this.#parts.locale];
  }
}

function kindOf(entry: Entry | undefined): ActivityEvent['kind'] {
  if (!entry) return 'other';
  if (entry.isBuiltIn) return 'browser';
  const { kind, effect, touches } = entry.tool;
  if (kind) return kind;
  if (touches?.commands) return 'command';
  if (effect === 'edit') return 'edit';
  return effect === 'read' && touches?.paths ? 'read' : 'other';
}

function interrupted(code: string, what: string): ToolFailure {
  return new ToolFailure(code, `${what}, and may be partly done. Wait for the user's next message.`, {
    status: 'interrupted',
  });
}
