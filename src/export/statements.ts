import { conditionExpressions } from './conditions.js';
import { expressionsForInputs, NotExportable, type Scope } from './inputs.js';
import type { RecordedCall } from './recorded-call.js';
import { optionsLiteral, stringLiteral } from './source-text.js';

/** The arguments that an export goes by. They were validated when the call was made. */
interface Arguments {
  text?: string;
  value?: string;
  promptText?: string;
  fields?: Arguments[];
  type?: string;
  width?: number;
  height?: number;
  colorScheme?: string;
  device?: string;
}

const MOVES: Record<string, string> = { back: 'goBack', forward: 'goForward', reload: 'reload' };
const NAVIGATING_TOOLS = ['open_browser_page', 'open_local_preview', 'navigate_page'];
/** All that these send is in their inputs, which may rightly be none. */
const INPUT_TOOLS = ['click_element', 'hover_element', 'drag_element', 'type_in_page', 'fill_form'];

export function enteredTexts(args: Arguments): string[] {
  return [args, ...(args.fields ?? [])].flatMap(({ text, value, promptText }) => text || value || promptText || []);
}

export function isExported(tool: string): boolean {
  return [...NAVIGATING_TOOLS, ...INPUT_TOOLS, 'native_mouse', 'handle_dialog', 'set_conditions'].includes(tool);
}

/** The Playwright calls that repeat a recorded one, as expressions to await in order. */
export function expressionsFor(call: RecordedCall, scope: Scope): string[] {
  const { tool, args, trace } = call;
  if (tool === 'set_conditions') return conditionExpressions(call, scope);
  if (NAVIGATING_TOOLS.includes(tool)) return navigation(args, trace, scope);
  if (tool === 'close_page') return [`${scope.page}.close()`];
  const isWhole = INPUT_TOOLS.includes(tool) || (tool === 'native_mouse' && trace.inputs.length > 0);
  if (!isWhole) throw new NotExportable(`the agent called ${tool}`);
  return expressionsForInputs(trace.inputs, scope);
}

function navigation(args: Arguments, { url, viewport }: RecordedCall['trace'], scope: Scope): string[] {
  const { type, width, height, device, colorScheme } = args;
  const move = type && MOVES[type];
  return [
    viewport && (width ?? height ?? device) && `setViewportSize(${optionsLiteral({ ...viewport })})`,
    colorScheme && `emulateMedia({ colorScheme: ${stringLiteral(colorScheme)} })`,
    move ? `${move}()` : url && `goto(${scope.url(url)})`,
  ].flatMap((each) => (each ? `${scope.page}.${each}` : []));
}
