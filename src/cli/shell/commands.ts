/** A tool's short command. Its flags come from the tool's own schema. */
export interface ToolCommand {
  tool: string;
  /** The arguments that may be given without a flag, in order. */
  positionals: string[];
  /** The argument that is read from standard input when it is not given. */
  input?: string;
}

const command = (tool: string, ...positionals: string[]): ToolCommand => ({ tool, positionals });

export const TOOL_COMMANDS = new Map<string, ToolCommand>(
  Object.entries({
    preview: command('open_local_preview', 'path', 'route'),
    open: command('open_browser_page', 'url'),
    pages: command('list_browser_pages'),
    read: command('read_page', 'query'),
    screenshot: command('screenshot_page', 'path'),
    check: command('check_page', 'ref'),
    go: command('navigate_page', 'url'),
    click: command('click_element', 'ref'),
    type: command('type_in_page', 'ref', 'text'),
    fill: { ...command('fill_form', 'fields'), input: 'fields' },
    hover: command('hover_element', 'ref'),
    drag: command('drag_element', 'fromRef', 'toRef'),
    dialog: command('handle_dialog', 'acceptModal'),
    console: command('read_console', 'query'),
    network: command('read_network', 'id'),
    inspect: command('inspect_element', 'ref'),
    conditions: command('set_conditions'),
    code: command('run_playwright_code', 'code'),
    steps: { ...command('run_steps', 'steps'), input: 'steps' },
    export: command('export_test'),
    'save-flow': command('save_flow', 'name'),
    verify: command('verify', 'flows'),
    close: command('close_page', 'pageId'),
  }),
);

/** An argument's name as a flag has it. */
export const kebab = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

export function usageOf(name: string, { positionals }: ToolCommand): string {
  return [name, ...positionals.map((each) => `[${kebab(each)}]`)].join(' ');
}

/** Results name tools, as in "answer it with handle_dialog", so a tool's name is a command too. */
export function commandNamed(name: string): string {
  return [...TOOL_COMMANDS].find(([, { tool }]) => tool === name)?.[0] ?? name;
}

export const EXIT = { ok: 0, failed: 1, usage: 2, declined: 3 };
/** `verify` has statuses of its own, as `diff` has. */
export const VERIFY_EXIT = { unchanged: 0, changed: 1, notCompared: 2 };
