import { featuresOf } from '../../browser/tab/feature.js';
import type { ToolFailure } from '../../common/failure.js';
import { untilAborted } from '../../common/waiting.js';
import type { BrowserOutput } from '../../tools/browser-tool.js';
import type { CallToPermit } from '../approvals/question-texts.js';
import type { SessionServices } from '../services.js';
import { browserContext, type Caller, toolContext } from '../tool-contexts.js';
import type { Ticket } from './call-queue.js';
import type { Arguments, RegisteredTool, RunningCall } from './registered-tool.js';

interface Call extends Caller {
  tool: RegisteredTool;
  args: Arguments;
  ticket: Ticket;
  /** Aborts `signal`, and ends the call with this failure. */
  cancel(reason: ToolFailure): void;
  onStart(): void;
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
  await untilAborted(services.learnSecrets(tool.isPageTool ? 'quick' : 'whole'), signal);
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
  call.onStart();
  try {
    const output = await tool.run(args, running);
    const tab = tool.usesBrowser && output.pageId ? services.tabs.find(output.pageId) : undefined;
    for (const feature of tab ? featuresOf(tab) : []) await feature.afterCall?.(tool.effect !== 'read');
    return output;
  } finally {
    // A command may have made a key, and printed it.
    if (tool.touches.commands) await services.learnSecrets('whole');
    // Nothing of a page goes out if the tool was withdrawn meanwhile.
    if (tool.usesBrowser) services.guard.requireOffered(tool);
  }
}

/** Throws a denial, or returns what the call needs approval for, in the folder that it will work in. */
async function judge(services: SessionServices, { tool, args }: Call): Promise<CallToPermit[]> {
  for (;;) {
    if (!services.registry.find(tool.name, tool.usesBrowser)) throw services.registry.unknown(tool.name);
    const { root } = services.place();
    const questions = await services.guard.judge(tool, args);
    if (services.place().root === root) return questions;
  }
}

/** Waits until the agent has the browser, and the tab's features are ready for the call. */
async function waitForBrowser({ control, tabs }: SessionServices, call: Call, running: RunningCall): Promise<void> {
  const page = call.tool.pageOf(call.args);
  await control.agentHasIt(call.signal);
  for (const feature of page ? featuresOf(tabs.get(page.id)) : []) await feature.beforeCall?.(running.browserContext);
  await control.agentHasIt(call.signal);
}

function keyOf(question: CallToPermit): string {
  return JSON.stringify({ ...question, args: undefined });
}
