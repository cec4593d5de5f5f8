import type { LiveFrame, LiveInput, LivePrompt, PageInfo, VerifyChange } from 'tabwarden';

export interface State {
  pages: PageInfo[];
  shown: PageInfo | undefined;
  isTakenOver: boolean;
  /** Whether the person's input goes to the page. */
  isUsable: boolean;
  isPreview: boolean;
  isPicking: boolean;
  /** The id of the change that is being accepted. */
  accepting: string | undefined;
}

export type ToWebview =
  | { state: State }
  | { changes: VerifyChange[] }
  | { frame: LiveFrame }
  | { prompt: LivePrompt | null }
  | { closed: true };

export type Action = 'share' | 'unshare' | 'takeOver' | 'handBack' | 'pick' | 'stopPicking' | 'retry';

export type FromWebview =
  { input: LiveInput; pageId?: string } | { select: string | null } | { action: Action } | { accept: string };
