import type { Tabs } from '../browser/tab/tabs.js';
import type { Localized } from '../common/result.js';
import type { PreviewManager } from '../preview/preview-manager.js';
import type { PreviewManagerOptions } from '../preview/types.js';
import type { PreviewTabs } from '../preview/updates/preview-tabs.js';
import type { Difference } from './compare/differences.js';
import type { FlowRecorder } from './flows/flow-recorder.js';
import type { ReplaySession } from './replay/replay.js';

/** How flows and routes are replayed. */
export interface VerifyOptions {
  /** A shell command that puts the app's data back as it was. With it, a replay's writes really go to the local server. */
  reset?: string;
  /** Lets a replay send a flow's sign-in to the local server without a question. */
  sendSignIn?: boolean;
  /** Whether other routes and flows are checked in the background after a save. True by default. */
  afterSave?: boolean;
  /** The most routes of one app. 50 by default. */
  maxRoutes?: number;
}

/** What verifying needs of its session. */
export interface VerifyParts {
  options: VerifyOptions;
  previews: PreviewTabs;
  previewOptions: Omit<PreviewManagerOptions, 'root'>;
  tabs: Tabs;
  root(): string;
  resolvePath(path: string): Promise<string>;
  /** `previews` are those that its pages come from. */
  openSession(previews: PreviewManager): Promise<ReplaySession>;
  reportError(error: unknown): void;
}

/** What it needs of the call. Each question throws unless the person agrees. */
export interface VerifyCall {
  signal: AbortSignal;
  progress(line: string): void;
  confirm(question: { title: Localized; message: Localized }): Promise<void>;
  permitCommand(command: string): Promise<void>;
  /** Judges a URL as `open_browser_page` would. */
  permitOpening(url: string): Promise<void>;
}

/** What the session has seen happen to the workspace's apps, by `Date.now()`. */
export interface History {
  recorder: FlowRecorder;
  lastSaveAt: number;
  /** Since when saves have been watched for. */
  watchedSince: number;
}

/** One change, with every place where it shows. */
export interface VerifyFinding {
  /** `step` is a step that can no longer be made, and `fixed` an error or a fault of layout that has gone. */
  kind: Difference['kind'];
  /** Such as `checkout, step 4 (click button "Pay")` or `/pricing on a phone`. */
  places: string[];
  /** What differs at the first of them. They hold text from the page. */
  lines: string[];
}

/** How a flow or a route compared. A `new` one had no baseline, and has one now. */
export interface Checked {
  name: string;
  status: 'unchanged' | 'changed' | 'new' | 'not covered';
}

/** What `verify` found. */
export interface VerifyData {
  changed: boolean;
  /** The worst first. */
  findings: VerifyFinding[];
  flows: Checked[];
  routes: Checked[];
  /** What was not checked, or only in part. */
  notCovered: string[];
}
