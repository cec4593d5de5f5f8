import type { Mode } from './config.js';

export interface BrowserToolRules {
  modes: readonly Mode[];
  /** The lowest access level that has the tool. */
  access: 'view' | 'act';
  /** What `url` is: a place to go to, a page that is only managed, or a page whose content is used. */
  url: 'destination' | 'managed' | 'content';
  asks?: 'always' | 'for-url';
}

const BROWSING: readonly Mode[] = ['agent'];
const ACTION: BrowserToolRules = { modes: BROWSING, access: 'act', url: 'content' };

export const BROWSER_TOOLS: ReadonlyMap<string, BrowserToolRules> = new Map([
  ['open_local_preview', { modes: ['agent', 'builder', 'learn'], access: 'view', url: 'managed' }],
  ['open_browser_page', { modes: BROWSING, access: 'view', url: 'destination', asks: 'always' }],
  ['navigate_page', { modes: BROWSING, access: 'view', url: 'destination', asks: 'for-url' }],
  ['list_browser_pages', { modes: BROWSING, access: 'view', url: 'managed' }],
  ['close_page', { modes: BROWSING, access: 'view', url: 'managed' }],
  ['read_page', { modes: BROWSING, access: 'view', url: 'content' }],
  ['screenshot_page', { modes: ['agent', 'builder'], access: 'view', url: 'content' }],
  ['click_element', ACTION],
  ['type_in_page', ACTION],
  ['fill_form', ACTION],
  ['hover_element', ACTION],
  ['drag_element', ACTION],
  ['handle_dialog', ACTION],
  ['run_playwright_code', { ...ACTION, asks: 'always' }],
]);

export type HostEffect = 'read' | 'edit' | 'change';

/** The tools of `tabwarden/workspace`, so that a test of a policy need not state their effects. */
export const WORKSPACE_TOOLS: ReadonlyMap<string, HostEffect> = new Map([
  ['read_file', 'read'],
  ['search_files', 'read'],
  ['create_file', 'edit'],
  ['edit_file', 'edit'],
  ['run_in_terminal', 'change'],
]);

/** These manage a worktree or a plan, so they need no worktree themselves, and put their own questions. */
export const TOOLS_OF_ONE_MODE: ReadonlyMap<string, Mode> = new Map([
  ['create_worktree', 'builder'],
  ['diff_worktree', 'builder'],
  ['checkpoint_worktree', 'builder'],
  ['merge_worktree', 'builder'],
  ['discard_worktree', 'builder'],
  ['submit_plan', 'plan'],
]);
