import { z } from 'zod';
import type { Tab } from '../browser/tab/tab.js';
import { CallHalted } from '../common/progress.js';
import { formatElement } from '../inspect/element/format-element.js';
import type { ElementData } from '../inspect/element/inspect-element.js';
import { CurrentPick, pickElement } from '../inspect/element/pick-element.js';
import { validate } from '../policy/validation.js';
import { cssProperties } from '../tools/inspect-element.js';
import type { SessionServices } from './services.js';
import type { PageResult } from './typed-calls.js';

/** The options of `session.pickElement`. */
export interface PickOptions {
  /** Properties to trace to their rules, as for `inspect_element`. */
  css?: string[];
  /** Ends the pick, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

const PICKING = 'The user is pointing at an element on this page. Try again when they have finished.';
const optionsSchema = z.object({ css: cssProperties, signal: z.instanceof(AbortSignal).optional() });

/** The description is meant for the model, so it obeys the rules that `inspect_element` does. */
export async function pickForAgent(
  { takeover, guard, results, closed }: SessionServices,
  tab: Tab,
  options: PickOptions,
): Promise<PageResult<ElementData> | undefined> {
  const { css = [], signal: hostSignal } = validate(optionsSchema, options, 'options for pickElement');
  const requireShown = (): void => {
    if (!tab.isVisible) throw new Error(`Page ${tab.id} is private. Share it first.`);
    if (!guard.mayShow(tab.url)) throw new Error(`The policy does not let the agent see page ${tab.id}.`);
  };
  requireShown();
  if (tab.dialog) throw new Error(`A dialog is open on page ${tab.id}. Answer it, then point again.`);
  const signal = AbortSignal.any(hostSignal ? [closed, hostSignal] : [closed]);
  const current = tab.feature(CurrentPick);
  current.signal = signal;
  // A click of the agent's would be taken for the person's choice, so a hand-back must not let one through either.
  const holdAgent = (): void => {
    if (current.signal === signal && tab.isAgentInControl)
      void tab.yieldToPerson(new CallHalted('taken_over', PICKING));
  };
  const stopHolding = tab.on('control', holdAgent);
  try {
    holdAgent();
    const data = await pickElement(tab, css, signal);
    if (!data) return undefined;
    requireShown();
    const output = { pageId: tab.id, content: formatElement(data, tab.environment), data };
    return results.ok(output, true) as PageResult<ElementData>;
  } finally {
    stopHolding();
    if (current.signal === signal && !takeover.isTakenOver) tab.returnToAgent();
  }
}
