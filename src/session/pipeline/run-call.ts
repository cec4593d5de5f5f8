import type { ToolFailure } from '../../common/failure.js';
import { untilAborted } from '../../common/waiting.js';
import type { BrowserOutput } from '../../tools/browser-tool.js';
import type { SessionServices } from '../services.js';
import type { Ticket } from './call-queue.js';
import { browserContext, type Caller, toolContext } from './contexts.js';
import { runHostCode } from './run-host-code.js';
import type { RegisteredTool } from './tool-registry.js';

interface Call<Kind extends RegisteredTool = RegisteredTool> extends Caller {
  entry: Kind;
  args: Record<string, unknown>;
  ticket: Ticket;
  /** Called once nothing is left to wait for, as the tool starts. */
  onStart(): void;
  /** Aborts `signal`, and ends the call with this failure. */
  cancel(reason: ToolFailure): void;
}

/** Judges a parsed call, puts its questions, waits for its turn and runs it. */
export function runCall(parts: SessionServices, { entry, ...call }: Call): Promise<BrowserOutput> {
  if (entry.isBuiltIn) return runBuiltIn(parts, { ...call, entry });
  return call.ticket.hold(() => runHostTool(parts, { ...call, entry }));
}

/** Asks before it waits, so that calls made together put one question. */
async function runBuiltIn(
  parts: SessionServices,
  call: Call<RegisteredTool & { isBuiltIn: true }>,
): Promise<BrowserOutput> {
  const { guard, control, tabs, previews } = parts;
  const { entry, args, signal } = call;
  const context = browserContext(parts, entry.tool.name, call);
  const questions = await guard.judge(entry, args);
  const alternative = await entry.tool.instead?.(args, context);
  if (alternative) return alternative;
  for (const question of questions) await parts.questions.permit(question, signal);

  await untilAborted(call.ticket.turn, signal);
  const tab = typeof args.pageId === 'string' ? tabs.get(args.pageId) : undefined;
  await control.agentHasIt(signal);
  if (tab) await previews.refresh(tab, context);
  await judgeAgain(parts, call, questions);
  await control.agentHasIt(signal);
  signal.throwIfAborted();
  call.onStart();
  try {
    return await entry.tool.run(args, context);
  } finally {
    // Whatever came of it, nothing of a page goes out if the rules, or the page, have moved meanwhile.
    guard.requireOffered(entry);
    if (tab && tab.state !== 'closed' && !entry.tool.leavesPage && !tab.connection.activity.unreachable)
      guard.requireAccess(tab);
  }
}

/** Waits before it asks, so that the person answers for one change at a time and a no spares them the rest. */
async function runHostTool(
  parts: SessionServices,
  call: Call<RegisteredTool & { isBuiltIn: false }>,
): Promise<BrowserOutput> {
  const { entry, args, signal } = call;
  await untilAborted(call.ticket.turn, signal);
  await judgeAgain(parts, call, []);
  signal.throwIfAborted();
  call.onStart();
  return runHostCode(entry.tool, args, toolContext(parts, entry.tool.name, call), call.cancel);
}

/** The rules, the page or the folder may have changed while the call waited. It goes on only once nothing is left to ask. */
async function judgeAgain(parts: SessionServices, { entry, args, signal }: Call, answered: object[]): Promise<void> {
  const keyOf = (question: object): string => JSON.stringify({ ...question, args: undefined });
  const known = new Set(answered.map(keyOf));
  for (;;) {
    if (parts.registry.find(entry.tool.name) === undefined) throw parts.registry.unknown(entry.tool.name);
    const { root } = parts.place();
    const open = (await parts.guard.judge(entry, args)).find((question) => !known.has(keyOf(question)));
    if (parts.place().root !== root) continue;
    if (!open) return;
    await parts.questions.permit(open, signal);
    known.add(keyOf(open));
  }
}
