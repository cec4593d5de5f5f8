// One action on one control, judged by what the page itself says afterwards.
import type { ElementHandle, Page } from 'playwright-core';
import type { Driver } from '../support/driver.js';
import type { refsIn } from '../support/figures.js';

export type Control = ReturnType<typeof refsIn>[number];

const WORDS = 'Quince and fig';
/** A result that says one of these has not claimed more than it knows. */
const QUALIFIED =
  /holds "|shows "|not checked|not read back|did not move|rewritten|only selected|several blocks|shows the text itself/;

/** Acts on the control in the way that suits it. `untrue` says why an `ok` was not. */
export async function actOn(
  page: Driver,
  tab: Page,
  control: Control,
  others: Control[],
  pick: <Item>(items: Item[]) => Item | undefined,
) {
  const element = await elementOf(page, tab, control.ref);
  const [tool, args] = await choose(control, element, others, pick);
  const before = await element?.evaluate(watch).catch(() => undefined);
  const result = await page.attempt(tool, args);
  const isSettled =
    result.status === 'ok' && !(result.data as { dialog?: object })?.dialog && !QUALIFIED.test(result.text);
  // An element that has gone with its document cannot be asked.
  const after = isSettled && before ? await element?.evaluate(observe).catch(() => undefined) : undefined;
  return { tool, result, untrue: before && after && judge(tool, args, before, after) };
}

async function choose({ ref, role, states }: Control, element: ElementHandle | undefined, others: Control[], pick) {
  const labels = [...(/ options=\((.*)\)/.exec(states)?.[1] ?? '').matchAll(/"(?:\\.|[^"\\])+"/g)].map(([label]) =>
    JSON.parse(label),
  );
  const facts = await element?.evaluate(describe).catch(() => undefined);
  const options: string[] = facts?.options ?? labels;
  if (options.length > 0) return ['type_in_page', { ref, text: pick(options) }] as const;
  if (facts?.takesText && !/ (readonly|type=(?!rich|code))/.test(states)) {
    return ['type_in_page', { ref, text: role === 'spinbutton' ? '7' : WORDS }] as const;
  }
  const toRef = facts?.isDraggable && pick(others.filter((other) => other.ref !== ref && other.role === role))?.ref;
  return toRef ? (['drag_element', { fromRef: ref, toRef }] as const) : (['click_element', { ref }] as const);
}

function judge(tool: string, args: { text?: string }, before: Seen, after: Seen) {
  if (tool === 'click_element') return after.pressed === 'elsewhere' && 'another element got the press';
  if (tool === 'drag_element') return after.layout === before.layout && !after.wasDropped && 'nothing moved';
  if (after.outside.length < before.outside.length / 2) return 'the text around it was overwritten';
  const letters = (text = '') => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  return (
    after.isThere && !letters(after.value).includes(letters(args.text)) && `it holds ${JSON.stringify(after.value)}`
  );
}

/** Only the mapping from a ref to its element is ours. */
async function elementOf(page: Driver, tab: Page, ref: string) {
  const { status } = await page.attempt('run_playwright_code', { code: `await page.getByRef('${ref}').count()` });
  const found =
    status === 'ok'
      ? await Promise.all(tab.frames().map((frame) => frame.$(`[data-tabwarden-ref=${ref}]`).catch(() => null)))
      : [];
  return found.find(Boolean) ?? undefined;
}

function describe(element: HTMLElement) {
  const options =
    element instanceof HTMLSelectElement
      ? [...element.options].filter(({ disabled, label }) => !disabled && label.trim())
      : undefined;
  return {
    options: options
      ?.map(({ label }) => label)
      .filter((label, _at, all) => all.indexOf(label) === all.lastIndexOf(label)),
    takesText: element.matches(':read-write'),
    isDraggable:
      element.matches('[draggable=true]:not(a,img),[aria-roledescription=sortable]') ||
      /grab|move/.test(getComputedStyle(element).cursor),
  };
}

type Seen = ReturnType<typeof observe>;

function watch(element: HTMLElement) {
  const notes = { pressed: 'nowhere', wasDropped: false };
  let editor = element;
  while (editor.parentElement?.isContentEditable) editor = editor.parentElement;
  // A label, and what a widget draws over its input, take a press on the element's behalf.
  // A code editor takes input in a hidden field, and draws the text itself.
  const code = element.closest('.monaco-editor,.CodeMirror,.cm-editor,.ace_editor');
  const own = [
    element,
    code,
    ...(element.labels ?? []),
    element.matches('input,textarea') && element.parentElement?.parentElement?.parentElement,
  ];
  const onPress = (event: Event) => {
    notes.pressed = event.composedPath().some((node) => own.includes(node)) ? 'target' : 'elsewhere';
  };
  addEventListener('pointerup', () => removeEventListener('pointerdown', onPress, true), { capture: true, once: true });
  addEventListener('pointerdown', onPress, true);
  addEventListener('drop', () => Object.assign(notes, { wasDropped: true }), { capture: true, once: true });
  element.observe = () => {
    const value = element.selectedOptions?.[0]?.label ?? element.value ?? element.innerText;
    const drawn = code?.innerText ?? (element.offsetWidth < 20 ? element.parentElement?.parentElement?.innerText : '');
    const { x, y } = element.getBoundingClientRect();
    return {
      ...notes,
      isThere: element.isConnected,
      value: `${value}${drawn}`,
      outside: editor === element ? '' : editor.innerText.replace(element.isConnected ? element.innerText : '', ''),
      layout: `${x} ${y} ${document.body.innerText}`,
    };
  };
  return element.observe();
}

function observe(element: HTMLElement): {
  pressed: string;
  wasDropped: boolean;
  isThere: boolean;
  value: string;
  outside: string;
  layout: string;
} {
  return element.observe();
}
