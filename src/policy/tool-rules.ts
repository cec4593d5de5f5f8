import type { Mode } from './config.js';

/** A browser tool's row in the policy. */
export interface BrowserToolRules {
  modes: readonly Mode[];
  /** The lowest access level that has the tool. */
  access: 'view' | 'act';
  /** What `url` is: a place to go to, a page that is only managed, or a page whose content is used. */
  url: 'destination' | 'managed' | 'content';
  /** `for-new-server`: for a web URL that is not yet a preview's. */
  asks?: 'always' | 'for-url' | 'for-new-server';
}

const AGENT: readonly Mode[] = ['agent'];
const READ: BrowserToolRules = { modes: AGENT, access: 'view', url: 'content' };
const ACT: BrowserToolRules = { modes: AGENT, access: 'act', url: 'content' };

export const BROWSER_TOOL_RULES = {
  open_local_preview: { modes: ['agent', 'builder', 'learn'], access: 'view', url: 'managed', asks: 'for-new-server' },
  open_browser_page: { ...READ, url: 'destination', asks: 'always' },
  navigate_page: { ...READ, url: 'destination', asks: 'for-url' },
  list_browser_pages: { ...READ, url: 'managed' },
  close_page: { ...READ, url: 'managed' },
  read_page: READ,
  screenshot_page: { ...READ, modes: ['agent', 'builder'] },
  check_page: READ,
  inspect_element: READ,
  read_console: READ,
  read_network: READ,
  click_element: ACT,
  type_in_page: ACT,
  fill_form: ACT,
  hover_element: ACT,
  drag_element: ACT,
  handle_dialog: ACT,
  run_playwright_code: { ...ACT, asks: 'always' },
  set_conditions: ACT,
  run_steps: ACT,
  export_test: READ,
  save_flow: ACT,
  verify: { ...ACT, url: 'managed' },
  native_mouse: ACT,
  native_hold_key: ACT,
  native_scroll_to: ACT,
  native_zoom: { ...READ, modes: ['agent', 'builder'] },
  native_safety_check: { ...READ, modes: ['agent', 'builder'], url: 'managed' },
} satisfies Record<string, BrowserToolRules>;

/** A browser tool can have no other name, so one without a row does not compile. */
export type BrowserToolName = keyof typeof BROWSER_TOOL_RULES;

export function rulesOf(name: BrowserToolName): BrowserToolRules {
  return BROWSER_TOOL_RULES[name];
}

export function isBrowserToolName(name: string): name is BrowserToolName {
  return Object.hasOwn(BROWSER_TOOL_RULES, name);
}

/** What a tool that is not a browser tool declares about itself. */
export interface HostToolRules {
  effect: 'read' | 'edit' | 'change';
  managesWorktree?: boolean;
  modes?: readonly Mode[];
}

const WORKTREE: HostToolRules = { effect: 'edit', managesWorktree: true, modes: ['builder'] };

/** The tools of `tabwarden/workspace`, so that a test of a policy can just name them. A session never consults this. */
export const WORKSPACE_TOOLS: ReadonlyMap<string, HostToolRules> = new Map([
  ['read_file', { effect: 'read' }],
  ['search_files', { effect: 'read' }],
  ['create_file', { effect: 'edit' }],
  ['edit_file', { effect: 'edit' }],
  ['run_in_terminal', { effect: 'change' }],
  ['create_worktree', WORKTREE],
  ['diff_worktree', { effect: 'read', modes: ['builder'] }],
  ['checkpoint_worktree', WORKTREE],
  ['merge_worktree', WORKTREE],
  ['discard_worktree', WORKTREE],
  ['submit_plan', { effect: 'read', modes: ['plan'] }],
]);
