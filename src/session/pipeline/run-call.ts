import { featuresOf } from '../../browser/tab/feature.js';
import { untilAborted } from '../../common/waiting.js';
import type { BrowserOutput, BrowserToolContext } from '../../tools/browser-tool.js';
import type { CallToPermit } from '../approvals/question-texts.js';
import type { SessionServices } from '../services.js';
import { browserContext, toolContext } from '../tool-contexts.js';
import type { Call } from './call.js';
import { pageIdOf } from './registered-tool.js';
import { asBrowserFailure } from './results.js';
import { runHostCode } from './run-host-code.js';

/**
 * The steps of a parsed call, in the same order for every tool: wait for its turn, judge, ask, run. It waits before it
 * asks, so that the person answers for one change at a time, and a refusal spares them the rest.
 */
export async function runCall(services: SessionServices, call: Call): Promise<BrowserOutput> {
  const { tool, args, ticket, signal } = call;
  const context = browserContext(services, { tool: tool.name, args }, call);
  const failInBrowser = (error: unknown): never => {
    throw asBrowserFailure(error, tool.name);
  };
  await untilAborted(ticket.turn, signal);
  await untilAborted(services.learnSecrets(tool.page ? 'quick' : 'whole'), signal);
  let questions = await judge(services, call);
  const alternative = tool.isBuiltIn && (await tool.definition.alternative?.(args, context).catch(failInBrowser));
  if (alternative) return alternative;

  // The rules, the page or the folder may change during any wait, so the last thing before the run is a judgement.
  const approved = new Set<string>();
  do {
    const [question] = questions;
    if (question) {
      await ticket.hold(() => services.approvals.askUnlessGranted(question, signal));
      approved.add(keyOf(question));
    }
    if (tool.isBuiltIn) await waitForBrowser(services, call, context);
    questions = (await judge(services, call)).filter((each) => !approved.has(keyOf(each)));
  } while (questions.length > 0);
  signal.throwIfAborted();
  call.onStart();
  try {
    // A host's tool gets its context only now, since a call ahead of it may have changed the folder to work in.
    if (!tool.isBuiltIn) return await runHostCode(tool.definition, toolContext(services, tool.name, call), call);
    const output = await tool.definition.run(args, context).catch(failInBrowser);
    const tab = output.pageId ? services.tabs.find(output.pageId) : undefined;
    for (const feature of tab ? featuresOf(tab) : []) await feature.afterCall?.(tool.effect !== 'read');
    return output;
  } finally {
    // A command may have made a key, and printed it.
    if (tool.touches.commands) await services.learnSecrets('whole');
    // Nothing of a page goes out if the tool was withdrawn meanwhile.
    if (tool.isBuiltIn) services.guard.requireOffered(tool);
  }
}

/** Throws a denial, or returns what the call needs approval for, in the folder that it will work in. */
async function judge(services: SessionServices, { tool, args }: Call): Promise<CallToPermit[]> {
  for (;;) {
    if (!services.registry.find(tool.name, tool.isBuiltIn)) throw services.registry.unknown(tool.name);
    const { root } = services.workFolder();
    const questions = await services.guard.judge(tool, args);
    if (services.workFolder().root === root) return questions;
  }
}

/** Waits until the agent has the browser, and the tab's features are ready for the call. */
async function waitForBrowser(
  { takeover, tabs }: SessionServices,
  call: Call,
  context: BrowserToolContext,
): Promise<void> {
  const pageId = pageIdOf(call.tool, call.args);
  await takeover.waitForAgentControl(call.signal);
  for (const feature of pageId ? featuresOf(tabs.get(pageId)) : []) await feature.beforeCall?.(context);
  await takeover.waitForAgentControl(call.signal);
}

function keyOf(question: CallToPermit): string {
  return JSON.stringify({ ...question, args: undefined });
}
