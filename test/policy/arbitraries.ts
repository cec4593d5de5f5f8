import fc from 'fast-check';
import type { PolicyOptions, PolicyRequest } from 'tabwarden/policy';

export const VIEW_TOOLS = [
  'open_local_preview',
  'open_browser_page',
  'navigate_page',
  'list_browser_pages',
  'read_page',
  'screenshot_page',
  'check_page',
  'close_page',
];
export const BROWSER_TOOLS = [
  ...VIEW_TOOLS,
  ...['click_element', 'type_in_page', 'fill_form', 'hover_element', 'drag_element', 'handle_dialog'],
  'run_playwright_code',
];
export const ALL_TOOLS = [
  ...BROWSER_TOOLS,
  ...['read_file', 'search_files', 'create_file', 'edit_file', 'run_in_terminal'],
  ...['create_worktree', 'merge_worktree', 'submit_plan'],
];

export const anyMode = fc.constantFrom('agent', 'builder', 'learn', 'ask', 'plan');
export const anyAccess = fc.constantFrom('off', 'view', 'act');
const domains = fc.subarray(['*', 'a.evil.test', '*.evil.test', 'good.test', 'localhost:3000']);

export const anyOptions: fc.Arbitrary<PolicyOptions> = fc.record(
  {
    mode: anyMode,
    browserAccess: anyAccess,
    allowEverything: fc.boolean(),
    network: fc.record({ filter: fc.boolean(), allowedDomains: domains, deniedDomains: domains }),
    commands: fc.record({ allowed: fc.subarray(['ls', 'rm', 'ls; rm -r x']), denied: fc.subarray(['ls']) }),
    files: fc.record({ confirmEdits: fc.boolean() }),
  },
  { requiredKeys: [] },
);

export const anyRequest: fc.Arbitrary<PolicyRequest> = fc.record(
  {
    tool: fc.constantFrom(...ALL_TOOLS, 'deploy'),
    url: fc.constantFrom('https://good.test/', 'https://a.evil.test/', 'http://localhost:3000/', 'file:///a.html'),
    command: fc.constantFrom('ls', 'make'),
    path: fc.constantFrom('a.ts', '.tabwarden/worktrees/t/a.ts'),
    effect: fc.constantFrom('read', 'edit', 'change'),
    inWorktree: fc.boolean(),
    preview: fc.boolean(),
  },
  { requiredKeys: ['tool'] },
);

/** Awkward to escape, between two ends by which any remainder of it is recognised. */
export const anyPassword = fc
  .string({
    unit: fc.constantFrom(...'aZ09 !"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~éЖ😀', '[e1]', '  '),
    minLength: 4,
    maxLength: 16,
  })
  .map((middle) => `Zebu${middle}Yaks`);
