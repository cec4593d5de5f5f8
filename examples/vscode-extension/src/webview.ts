import { Viewer } from 'tabwarden/viewer';
import type { Action, FromWebview, State, ToWebview } from './messages.js';

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void };

const host = acquireVsCodeApi();
const viewer = new Viewer({ onInput: (input, pageId) => host.postMessage({ input, pageId }) });
const toolbar = document.createElement('nav');
document.body.append(toolbar, viewer.element);

function button(textContent: string, action: Action): HTMLButtonElement {
  return Object.assign(document.createElement('button'), { textContent, onclick: () => host.postMessage({ action }) });
}

/** Titles come from pages, so they are set as text. */
function render({ pages, shown, isTakenOver, isUsable, isPreview }: State): void {
  const tabs = Object.assign(document.createElement('select'), { ariaLabel: 'Tab' });
  tabs.append(
    ...pages.map(({ pageId, title, url }) => new Option(title || url, pageId, false, pageId === shown?.pageId)),
  );
  tabs.onchange = () => host.postMessage({ select: tabs.value });
  const parts = [
    shown ? tabs : 'No page is open.',
    shown?.owner === 'person' && button(shown.shared ? 'Stop sharing' : 'Share with agent', 'share'),
    button(isTakenOver ? 'Hand back' : 'Take over', 'takeOver'),
    shown?.shared === true && button('Pick an element', 'pick'),
    isPreview && button('Retry preview', 'retry'),
  ];
  toolbar.replaceChildren(...parts.filter((part) => part !== false));
  viewer.interactive = isUsable;
  viewer.pageId = shown?.pageId;
}

addEventListener('message', ({ data }: MessageEvent<ToWebview>) => {
  if ('state' in data) render(data.state);
  else if ('frame' in data) void viewer.showFrame(data.frame);
  else if ('prompt' in data) viewer.showPrompt(data.prompt ?? undefined);
  else viewer.clear();
});
host.postMessage({ select: null });
