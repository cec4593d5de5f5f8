import type { ToolFailure } from '../../common/failure.js';
import { untilAborted } from '../../common/waiting.js';
import type { BrowserOutput } from '../../tools/browser-tool.js';
import type { CallToPermit } from '../approvals/question-texts.js';
import type { SessionServices } from '../services.js';
import type { Ticket } from './call-queue.js';
import { browserContext, type Caller, toolContext } from './contexts.js';
import type { Arguments, RegisteredTool, RunningCall } from './registered-tool.js';

interface Call extends Caller {
  tool: RegisteredTool;
  args: Arguments;
  ticket: Ticket;
  /** Aborts `signal`, and ends the call with this failure. */
  cancel(reason: ToolFailure): void;
}

/**
 * The steps of a parsed call, in the same order for every tool: wait for its turn, judge, ask, run. It waits before it
 * asks, so that the person answers for one change at a time, and a refusal spares them the rest.
 */
export async function runCall(services: SessionServices, call: Call): Promise<BrowserOutput> {
  const { tool, args, ticket, signal, callProgress, cancel } = call;
  const running: RunningCall = {
    browserContext: browserContext(services, { tool: tool.name, args }, call),
    hostContext: () => toolContext(services, tool.name, call),
    hold: ticket.hold,
    callProgress,
    cancel,
  };
  await untilAborted(ticket.turn, signal);
  let questions = await judge(services, call);
  const alternative = await tool.alternative(args, running);
  if (alternative) return alternative;

  // The rules, the page or the folder may change during any wait, so the last thing before the run is a judgement.
  const approved = new Set<string>();
  do {
    const [question] = questions;
    if (question) {
      await ticket.hold(() => services.questions.permit(question, signal));
      approved.add(keyOf(question));
    }
    if (tool.usesBrowser) await waitForBrowser(services, call, running);
    questions = (await judge(services, call)).filter((each) => !approved.has(keyOf(each)));
  } while (questions.length > 0);
  signal.throwIfAborted();
  try {
    const output = await tool.run(args, running);
    const tab = tool.usesBrowser && output.pageId ? services.tabs.find(output.pageId) : undefined;
    if (tab) await services.previews.afterCall(tab, tool.effect !== 'read');
    return output;
  } finally {
    // Nothing of a page goes out if the tool was withdrawn meanwhile.
    if (tool.usesBrowser) services.guard.requireOffered(tool);
  }
}

/** Throws a denial, or returns what the call needs approval for, in the folder that it will work in. */
async function judge(services: SessionServices, { tool, args }: Call): Promise<CallToPermit[]> {
  for (;;) {
    if (services.registry.find(tool.name) === undefined) throw services.registry.unknown(tool.name);
    const { root } = services.place();
    const questions = await services.guard.judge(tool, args);
    if (services.place().root === root) return questions;
  }
}

/** Waits until the agent has the browser, and a previewed page shows every save made so far. */
async function waitForBrowser(
  { control, tabs, previews }: SessionServices,
  call: Call,
  running: RunningCall,
): Promise<void> {
  const page = call.tool.pageOf(call.args);
  await control.agentHasIt(call.signal);
  if (page) await previews.refresh(tabs.get(page.id), running.browserContext);
  await control.agentHasIt(call.signal);
}

function keyOf(question: CallToPermit): string {
  return JSON.stringify({ ...question, args: undefined });
}
