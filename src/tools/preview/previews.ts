import type { Tab } from '../../browser/tab.js';
import type { Tabs } from '../../browser/tabs.js';
import type { PolicyEngine } from '../../policy/index.js';
import { PreviewManager } from '../../preview/preview-manager.js';
import type { PreviewOptions } from '../../preview/types.js';
import type { BrowserContext } from '../browser-tool.js';

export interface PreviewsOptions {
  /** The workspace, or in `builder` mode the task's worktree. */
  root(): string;
  /** A getter, since the tabs are made after the previews. */
  tabs(): Tabs;
  trusted: boolean;
  policy: PolicyEngine;
  options: PreviewOptions;
}

/** A session's previews, and the tabs that show them. */
export class Previews {
  readonly manager: PreviewManager;

  constructor({ root, trusted, policy, options }: PreviewsOptions) {
    this.manager = new PreviewManager({ ...options, root: root(), trusted, policy });
  }

  serves(url: string): boolean {
    return this.manager.serves(url);
  }

  async refresh(_tab: Tab, _context: BrowserContext): Promise<void> {
    this.manager.flush();
  }

  close(): Promise<void> {
    return this.manager.close();
  }
}
