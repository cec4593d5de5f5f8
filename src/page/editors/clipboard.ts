import { valueOfField } from '../read/states.js';
import { type Editor, editorOf } from './detect.js';

/** The part of the EditContext API that is used here. */
interface EditContext {
  text: string;
  updateSelection(start: number, end: number): void;
}

/** Offers text as a paste, and returns whether the page took it. The system's clipboard is not touched. */
export function paste(element: Element, text: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const before = element.textContent;
  const isLeftToBrowser = dispatchClipboard(element, 'paste', clipboardData);
  // A page may take the text and not cancel the event, as terminals do. It must not get the text again.
  return !isLeftToBrowser || element.textContent !== before || editorOf(element)?.kind === 'terminal';
}

/** What the editor would copy. One that leaves copying to the browser has that text in its input. */
export function copy({ input }: Editor): string {
  const clipboardData = new DataTransfer();
  const isLeftToBrowser = dispatchClipboard(input, 'copy', clipboardData);
  const copied = clipboardData.getData('text/plain');
  const text = copied || !isLeftToBrowser ? copied : (editContextOf(input)?.text ?? valueOfField(input));
  return text.replace(/\r\n?/g, '\n');
}

/** The browser's own select-all does not reach the text of an EditContext. */
export function selectEditContext(input: Element): void {
  const context = editContextOf(input);
  context?.updateSelection(0, context.text.length);
}

/** Selects a painted terminal's screen as a pointer would, copies it, and clears the selection. */
export function copyScreen(terminal: Editor): string {
  const { box } = terminal;
  if (!box) return '';
  const { left, top, right, bottom } = box.getBoundingClientRect();
  // While a program in it follows the mouse, the cursor is an arrow, and only Shift keeps the press from that program.
  const shiftKey = getComputedStyle(box).cursor === 'default';
  if (shiftKey && navigator.platform.startsWith('Mac')) return '';
  const select = (clientX: number, clientY: number): void => {
    const common = { bubbles: true, cancelable: true, composed: true, view: window, detail: 1, shiftKey };
    box.dispatchEvent(new MouseEvent('mousedown', { ...common, buttons: 1, clientX: left + 1, clientY: top + 1 }));
    document.dispatchEvent(new MouseEvent('mousemove', { ...common, buttons: 1, clientX, clientY }));
    document.dispatchEvent(new MouseEvent('mouseup', { ...common, clientX, clientY }));
  };
  select(right - 1, bottom - 1);
  const text = copy(terminal);
  select(left + 1, top + 1);
  return text.trimEnd();
}

function dispatchClipboard(element: Element, type: 'copy' | 'paste', clipboardData: DataTransfer): boolean {
  return element.dispatchEvent(
    new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

function editContextOf(element: Element): EditContext | undefined {
  return (element as { editContext?: EditContext | null }).editContext ?? undefined;
}
