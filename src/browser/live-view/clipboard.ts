import type { Frame, Page } from 'playwright-core';
import { ignore } from '../../common/waiting.js';

/** The person's clipboard is on the host's side, so the page gets the events and never the browser's own clipboard. */
export async function copySelection(page: Page, type: 'copy' | 'cut'): Promise<string> {
  return (await focusedFrame(page)).evaluate(dispatchClipboardEvent, { type, text: '' });
}

export async function pasteText(page: Page, text: string): Promise<void> {
  const rest = await (await focusedFrame(page)).evaluate(dispatchClipboardEvent, { type: 'paste', text });
  if (rest) await page.keyboard.insertText(rest);
}

export async function focusedFrame(page: Page): Promise<Frame> {
  const holdsFocus = (): boolean => document.hasFocus() && !/^i?frame$/.test(document.activeElement?.localName ?? '');
  if (await page.evaluate(holdsFocus)) return page.mainFrame();
  for (const frame of page.frames().slice(1)) if (await frame.evaluate(holdsFocus).catch(ignore)) return frame;
  return page.mainFrame();
}

/** Runs in the page. It returns what was copied, or for a paste the text that the page has left to the browser. */
function dispatchClipboardEvent({ type, text }: { type: string; text: string }): string {
  let target = document.activeElement ?? document.body;
  while (target.shadowRoot?.activeElement) target = target.shadowRoot.activeElement;
  // As in any browser, a password cannot be copied.
  if (type !== 'paste' && (target as HTMLInputElement).type === 'password') return '';
  const clipboardData = new DataTransfer();
  if (type === 'paste') clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  const isHandled = !target.dispatchEvent(event);
  if (type === 'paste') return isHandled ? '' : text;
  if (isHandled) return clipboardData.getData('text/plain');
  const selected = String(getSelection());
  if (type === 'cut' && selected) document.execCommand('delete');
  return selected;
}
