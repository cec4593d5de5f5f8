import type { Page } from 'playwright-core';
import type { Localized } from '../../common/result.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import type { ActionRecord } from './action-record.js';
import type { Operation } from './operation.js';
import type { Tab } from './tab.js';

/** The tool call that a feature takes part in. */
export interface FeatureCall {
  call: { tool: string; args: Record<string, unknown> };
  signal: AbortSignal;
  /** Asks the person. Throws unless they agree. */
  confirm(question: { title: Localized; message: Localized; detail?: string }): Promise<void>;
}

/** `unseen` is an action that was sent whole, and whose effects were not waited for. */
export type Ending = 'ok' | 'failed' | 'unseen';

/**
 * The points at which a feature takes part in a tab's calls. It keeps its state in its own fields, and follows the page
 * through the events of the tab and of its connection. See `Tab.attach` and `Tab.feature`.
 */
export interface TabFeature {
  /** A call on the tab has been allowed, and is about to run. */
  beforeCall?(call: FeatureCall): Promise<void>;
  /** The call starts work on the page. What this returns hears how that ended, if anything was sent to the page. */
  onOperation?(operation: Operation, call: FeatureCall): (ending: Ending, record: ActionRecord) => void;
  /** The wait for an action has ended, or has failed with `error`. True means that something else is loading: wait again. */
  afterSettling?(operation: Operation, call: FeatureCall, error: unknown): Promise<boolean>;
  /** A line for the result of an action. */
  remark?(operation: Operation): Promise<string | undefined>;
  /** A line for every result on the tab, for as long as it holds. */
  standingRemark?(tab: Tab): string | undefined;
  /** The call has its result. */
  afterCall?(didAct: boolean): Promise<void>;
  /** The text of a document in which a reading found none. */
  readEmptyDocument?(world: IsolatedWorld): Promise<string>;
  /** The tab opened a popup that has no document. It is closed, unless this gives it one. */
  fillEmptyPopup?(popup: Page): Promise<boolean>;
  /** The tab has been given a fresh page, which has loaded nothing yet. */
  restore?(): Promise<void>;
}

export function featuresOf(tab: Tab): readonly TabFeature[] {
  return tab.features;
}

/** Asks the features in turn, until one has an answer. */
export async function askFeatures<Answer>(
  tab: Tab,
  ask: (feature: TabFeature) => Promise<Answer> | undefined,
): Promise<Answer | undefined> {
  for (const feature of featuresOf(tab)) {
    const answer = await ask(feature);
    if (answer) return answer;
  }
  return undefined;
}
