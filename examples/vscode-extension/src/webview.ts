import type { VerifyChange } from 'tabwarden';
import { Viewer } from 'tabwarden/viewer';
import { changeElement } from './changes.js';
import { element } from './element.js';
import type { Action, FromWebview, State, ToWebview } from './messages.js';

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void };

const host = acquireVsCodeApi();
const viewer = new Viewer({ onInput: (input, pageId) => host.postMessage({ input, pageId }) });
const tabs = element('select', { ariaLabel: 'Tab', onchange: () => send({ select: tabs.value }) });
/** The controls stay in place and change their words, so they keep the focus. */
const buttons = {
  share: element('button', { hidden: true }),
  control: element('button', { hidden: true }),
  pick: element('button', { hidden: true }),
  retry: element('button', { hidden: true }),
};
const status = element('p', { role: 'status' });
const unreal = element('p', { className: 'unreal', hidden: true });
const changes = element('section', { ariaLabel: 'Changes', tabIndex: -1 });
document.body.append(element('nav', {}, tabs, ...Object.values(buttons)), unreal, viewer.element, status, changes);

/** Hand back must not overtake the keys that were typed before it. */
function send(message: FromWebview): void {
  void viewer.flush().then(() => host.postMessage(message));
}

function setButton(button: HTMLButtonElement, isShown: boolean, label: string, action: Action): void {
  if (button.textContent !== label) button.textContent = label;
  // The second click of a double click would undo the first.
  button.onclick = ({ detail }): void => void (detail > 1 || send({ action }));
  button.hidden = !isShown;
}

function statusOf({ shown, isTakenOver, isPicking }: State): string {
  if (isPicking) return 'Click an element, or move with the arrow keys and press Enter. Escape cancels.';
  if (isTakenOver) return 'You have control. The agent waits until you hand back.';
  if (!shown) return 'No page is open.';
  if (!shown.shared) return 'Only you can see this tab.';
  const can = { act: 'can use', view: 'can only see', none: 'is kept from' }[shown.agentAccess];
  return `The agent ${can} this tab. Take over to use it yourself.`;
}

function render(state: State): void {
  const { pages, shown, isTakenOver, isUsable, isPreview, isPicking, accepting } = state;
  const { pageId: shownId, shared, owner, agentAccess = 'none', identity, conditions } = shown ?? {};
  tabs.hidden = !shown;
  tabs.replaceChildren(
    ...pages.map(({ pageId, title, url, identity, conditions }) => {
      const label = [title || url, identity && `as ${identity}`, conditions && 'simulated'].filter(Boolean).join(' · ');
      return new Option(label, pageId, false, pageId === shownId);
    }),
  );
  const { share, control, pick, retry } = buttons;
  setButton(share, owner === 'person', shared ? 'Stop sharing' : 'Share with agent', shared ? 'unshare' : 'share');
  setButton(control, true, isTakenOver ? 'Hand back' : 'Take over', isTakenOver ? 'handBack' : 'takeOver');
  setButton(
    pick,
    agentAccess !== 'none',
    isPicking ? 'Stop picking' : 'Pick an element',
    isPicking ? 'stopPicking' : 'pick',
  );
  setButton(retry, isPreview, 'Retry preview', 'retry');
  const notes = [identity && `This tab runs as “${identity}”.`, conditions && `Simulated: ${conditions.join('; ')}.`];
  unreal.textContent = notes.filter(Boolean).join(' ');
  unreal.hidden = !unreal.textContent;
  status.textContent = statusOf(state);
  for (const button of changes.querySelectorAll('button'))
    button.textContent = button.value === accepting ? 'Accepting…' : 'Accept this change';
  viewer.interactive = isUsable;
  viewer.pageId = shownId;
  if (isPicking && !viewer.pointing) viewer.focus();
  viewer.pointing = isPicking;
}

function renderChanges(all: VerifyChange[]): void {
  const hadFocus = changes.contains(document.activeElement);
  const heading = all.length > 0 ? [element('h2', {}, 'What verify found')] : [];
  changes.replaceChildren(...heading, ...all.map((change) => changeElement(change, (accept) => send({ accept }))));
  if (hadFocus) changes.focus();
}

let shownChanges = '';
addEventListener('message', ({ data }: MessageEvent<ToWebview>) => {
  if ('state' in data) render(data.state);
  else if ('frame' in data) void viewer.showFrame(data.frame);
  else if ('prompt' in data) viewer.showPrompt(data.prompt ?? undefined);
  else if ('changes' in data) {
    const ids = data.changes.map(({ id }) => id).join();
    if (ids !== shownChanges) renderChanges(data.changes);
    shownChanges = ids;
  } else viewer.clear();
});
host.postMessage({ select: null });
