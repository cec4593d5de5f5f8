import type { BrowserSession } from '../../session/browser-session.js';
import { dataUrl } from '../shared/tools.js';
import { type ComputerAction, ComputerActions, type SafetyCheck } from './computer-actions.js';

/** The Responses item that answers a `computer_call`. */
export interface ComputerCallOutput {
  type: 'computer_call_output';
  call_id: string;
  output: { type: 'computer_screenshot'; image_url: string };
  acknowledged_safety_checks?: { id: string; code?: string | null; message?: string | null }[];
}

interface ComputerCall {
  type: 'computer_call';
  call_id: string;
  action?: ComputerAction | null;
  actions?: ComputerAction[] | null;
  pending_safety_checks?: SafetyCheck[] | null;
}

/** The tab in view, and a half-typed answer to a prompt, last from one response to the next. */
const computers = new WeakMap<BrowserSession, ComputerActions>();

/**
 * Runs the `computer_call` items in a response's `output`, in order, on the newest tab or on `pageId`. Their safety
 * checks go to the session's `confirm` first. `results` goes into the next request's `input`: a screenshot for each
 * call, then a message on whatever a picture cannot tell, such as a denial. `stop` says to wait for the person.
 */
export async function runComputerCalls(
  session: BrowserSession,
  output: readonly { type: string }[],
  { signal, pageId }: { signal?: AbortSignal; pageId?: string } = {},
): Promise<{ results: (ComputerCallOutput | { role: 'user'; content: string })[]; stop: boolean }> {
  const computer = computers.get(session) ?? new ComputerActions(session);
  computers.set(session, computer);
  if (pageId) computer.show(pageId);

  const outputs: ComputerCallOutput[] = [];
  const notes: { role: 'user'; content: string }[] = [];
  let stop = false;
  for (const call of output.filter((item): item is ComputerCall => item.type === 'computer_call')) {
    const checks = call.pending_safety_checks ?? [];
    const isAccepted = !stop && checks.length > 0 && (await computer.confirm(checks, signal));
    const actions = call.actions?.length ? call.actions : [call.action ?? []].flat();
    if (!stop) for (const action of actions) await computer.perform(action, signal);
    const outcome = await computer.finish(signal);
    outputs.push({
      type: 'computer_call_output',
      call_id: call.call_id,
      output: { type: 'computer_screenshot', image_url: dataUrl(outcome.image) },
      ...(isAccepted && { acknowledged_safety_checks: checks }),
    });
    if (outcome.note) notes.push({ role: 'user', content: outcome.note });
    stop ||= outcome.stop;
  }
  return { results: [...outputs, ...notes], stop };
}
