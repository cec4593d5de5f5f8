import { type AgentInputItem, type Computer, computerTool, type ModelInputData, type Tool } from '@openai/agents';
import type { BrowserSession } from '../../session/browser-session.js';
import { type ComputerAction, ComputerActions } from './computer-actions.js';

/** The session as the computer of an OpenAI `Agent`. */
export interface BrowserComputer {
  /** For the agent's `tools`. Its safety checks go to the session's `confirm`. */
  tool: Tool;
  /** What `tool` drives, for a `computerTool` of your own. */
  computer: Computer;
  /** A `callModelInputFilter`. A computer can only answer with a picture, so this tells the model of denials and failures. */
  explainFailures(args: { modelData: ModelInputData }): ModelInputData;
}

/**
 * Drives the newest tab, or `pageId` until another tab opens. The framework passes no signal to a computer, so give
 * the run's `signal` here too, or an abort waits for the action under way.
 */
export function browserComputer(
  session: BrowserSession,
  { signal, pageId }: { signal?: AbortSignal; pageId?: string } = {},
): BrowserComputer {
  const actions = new ComputerActions(session);
  if (pageId) actions.show(pageId);
  const perform = (action: ComputerAction): Promise<void> => actions.perform(action, signal);
  const notesByCall = new Map<string, string>();
  const newNotes: (string | undefined)[] = [];

  const computer: Computer = {
    click: (x, y, button) => perform({ type: 'click', x, y, button }),
    doubleClick: (x, y) => perform({ type: 'double_click', x, y }),
    move: (x, y) => perform({ type: 'move', x, y }),
    scroll: (x, y, scroll_x, scroll_y) => perform({ type: 'scroll', x, y, scroll_x, scroll_y }),
    drag: (path) => perform({ type: 'drag', path: path.map(([x, y]) => ({ x, y })) }),
    keypress: (keys) => perform({ type: 'keypress', keys }),
    type: (text) => perform({ type: 'type', text }),
    wait: () => perform({ type: 'wait' }),
    async screenshot(): Promise<string> {
      const { image, note } = await actions.finish(signal);
      newNotes.push(note);
      return image.data;
    },
  };

  const tool = computerTool({
    name: 'computer',
    computer,
    async onSafetyCheck({ pendingSafetyChecks }): Promise<boolean> {
      const isAccepted = await actions.confirm(pendingSafetyChecks, signal);
      // The framework takes no screenshot after a refusal.
      if (!isAccepted) newNotes.push(actions.takeNote());
      return isAccepted;
    },
  });

  function explainFailures({ modelData }: { modelData: ModelInputData }): ModelInputData {
    const last = modelData.input.findLast((item) => item.type === 'computer_call_result');
    const note = newNotes.splice(0).filter(Boolean).join('\n');
    if (last && note) notesByCall.set(last.callId, note);
    // The framework does not keep what a filter adds, so each turn gets the earlier notes again.
    const input = modelData.input.flatMap((item): AgentInputItem[] => {
      const content = item.type === 'computer_call_result' && notesByCall.get(item.callId);
      return content ? [item, { role: 'user', content }] : [item];
    });
    return { ...modelData, input };
  }

  return { tool, computer, explainFailures };
}
