import type { LiveFrame, LiveInput, LivePrompt, PageInfo } from 'tabwarden';

export interface State {
  pages: PageInfo[];
  shown: PageInfo | undefined;
  isTakenOver: boolean;
  /** Whether the person's input goes to the page. */
  isUsable: boolean;
  isPreview: boolean;
}

export type ToWebview = { state: State } | { frame: LiveFrame } | { prompt: LivePrompt | null } | { closed: true };

export type Action = 'share' | 'takeOver' | 'pick' | 'retry';

export type FromWebview = { input: LiveInput; pageId?: string } | { select: string | null } | { action: Action };
