import { listen, command as send, windowId } from './api.js';
import { $, button, draw, element, keepingFocus } from './dom.js';
import { badge, changeCard, feedItem, grantRow, questionCard, tabLabel } from './parts.js';
import { hasDialog, showPage, showUpdate, viewer } from './screen.js';

const SWITCHES = {
  mode: ['Mode', 'setMode', ['agent', 'builder', 'learn', 'ask', 'plan']],
  browserAccess: ['Browser', 'setBrowserAccess', ['off', 'view', 'act']],
};
const ACCESS = {
  act: 'The agent can use this tab.',
  view: 'The agent can see this tab, but not act in it.',
  none: 'The mode or the rules keep the agent from this tab.',
};
/** Stands for the list of changes among the tabs. */
const CHANGES = 'changes';

const underWay = new Set();
let state = { pages: [] };
let changes = [];
let selectedId;

/** A command that is under way is not sent again. One that names a tab in its answer shows that tab. */
async function command(name, args) {
  const key = JSON.stringify([name, args]);
  if (underWay.has(key)) return;
  underWay.add(key);
  render();
  // Hand back, or Share, must not overtake the keys that were typed before it.
  await viewer.flush();
  const { pageId } = (await send(name, args)) ?? {};
  underWay.delete(key);
  select(state.pages.some((page) => page.pageId === pageId) ? pageId : selectedId);
}

function select(id) {
  selectedId = id;
  render();
}

function statusOf(page) {
  if (viewer.pointing) return 'Click an element, or move with the arrow keys and press Enter. Escape cancels.';
  if (state.inControl) return 'You have control. The agent waits until you hand back.';
  if (selectedId === CHANGES) return 'Accepting a change makes it the baseline for the next comparison.';
  const off = state.browserAccess === 'off' && 'The browser is off for the agent.';
  if (!page) return off || 'The browser starts when it is first needed.';
  if (!page.shared) return 'Only you can see this tab.';
  if (hasDialog) return 'The page waits on a dialog. Take over to answer it.';
  return `${off || ACCESS[page.agentAccess]} Take over to use it yourself.`;
}

function unrealOf({ identity, conditions } = {}) {
  const parts = [
    identity && `This tab runs as “${identity}”, with logins of its own.`,
    conditions && `Simulated here: ${conditions.join('; ')}.`,
  ];
  return parts.filter(Boolean).join(' ');
}

function tabs() {
  const tab = (id, label, title = '') =>
    button(`tab-${id}`, label, () => select(id), { className: 'tab', title, ariaCurrent: String(id === selectedId) });
  return [
    ...state.pages.map((page) => tab(page.pageId, tabLabel(page), page.title || page.url)),
    button('new-tab', '+', () => command('openTab'), { className: 'tab', ariaLabel: 'New private tab' }),
    changes.length > 0 && tab(CHANGES, ['Changes ', badge('private', String(changes.length))]),
  ];
}

/** These buttons stay in place and change their words, so neither the focus nor a click is lost to a redraw. */
function renderButtons(page) {
  const { inControl, running } = state;
  const { pageId, shared, owner, agentAccess = 'none' } = page ?? {};
  const set = (id, label, name, args) => {
    if (label && $(id).textContent !== label) $(id).textContent = label;
    Object.assign($(id), { hidden: !label, onclick: () => command(name, args) });
  };
  set('share', owner === 'person' && (shared ? 'Stop sharing' : 'Share with agent'), 'share', {
    pageId,
    shared: !shared,
  });
  if (viewer.pointing) set('point', 'Stop pointing', 'stopPointing');
  else set('point', agentAccess !== 'none' && 'Point', 'point', { pageId });
  set('close', page && 'Close tab', 'closeTab', { pageId });
  set('retry', 'Retry preview', 'retryPreview');
  set('control', inControl ? 'Hand back' : 'Take over', inControl ? 'handBack' : 'takeOver');
  set('run', running ? 'Stop' : 'Run', running ? 'stop' : 'run');
  $('control').classList.toggle('warm', inControl);
  $('run').classList.toggle('primary', !running);
}

function renderStage(page) {
  const wasPointing = viewer.pointing;
  showPage(page?.pageId);
  viewer.pointing = state.pick?.windowId === windowId && state.pick.pageId === page?.pageId;
  viewer.interactive = page?.shared === false || state.inControl || viewer.pointing;
  if (viewer.pointing && !wasPointing) viewer.focus();
  if (!viewer.pointing && wasPointing && viewer.element.contains(document.activeElement)) $('point').focus();
  $('changes').hidden = selectedId !== CHANGES;
  $('empty').hidden = selectedId !== undefined;
  $('unreal').hidden = !unrealOf(page);
  draw('unreal', unrealOf(page), String);
  draw('status', statusOf(page), String);
  const isAccepting = ({ id }) => underWay.has(JSON.stringify(['acceptChange', { id }]));
  draw('changes', [changes.map(({ id }) => id), changes.map(isAccepting)], () =>
    changes.map((change) => changeCard(change, isAccepting(change), (args) => command('acceptChange', args))),
  );
}

function renderAgent() {
  draw('grants', state.grants, (grants) => grants.map((grant) => grantRow(grant, (args) => command('revoke', args))));
  const grown = [
    draw('feed', state.feed, (feed) => feed.map(feedItem)),
    draw('questions', state.questions, (all) => all.map((one) => questionCard(one, (args) => command('answer', args)))),
  ];
  if (grown.includes(true)) $('thread').scrollTop = $('thread').scrollHeight;
}

function render() {
  if (!state.mode || document.body.classList.contains('disconnected')) return;
  const showsChanges = selectedId === CHANGES && changes.length > 0;
  const page = showsChanges
    ? undefined
    : (state.pages.find(({ pageId }) => pageId === selectedId) ?? state.pages.at(-1));
  selectedId = showsChanges ? CHANGES : page?.pageId;
  document.body.classList.toggle('in-control', state.inControl);
  if (document.activeElement !== $('address').url) $('address').url.value = page?.url ?? '';
  for (const name of Object.keys(SWITCHES)) $(name).querySelector(`[value=${state[name]}]`).checked = true;
  keepingFocus(() => {
    if (draw('tabs', [state.pages, selectedId, changes.length], tabs)) {
      // Not `scrollIntoView`, which would also move a narrow window away from what the person is reading.
      const { offsetLeft = 0, offsetWidth = 0 } = $(`tab-${selectedId}`) ?? {};
      $('tabs').scrollLeft = offsetLeft + (offsetWidth - $('tabs').clientWidth) / 2;
    }
    renderStage(page);
    renderButtons(page);
    renderAgent();
  });
}

/** Shows a new tab or change, and follows the agent from tab to tab, unless the person is busy with a page. */
async function onMessage(message) {
  const isBusy = viewer.interactive && viewer.element.contains(document.activeElement);
  if (message.state) {
    const { pages, agentPageId } = message.state;
    const opened = pages.findLast(({ pageId }) => !state.pages.some((page) => page.pageId === pageId));
    // A popup of the person's takes the front, as in a browser, but not in a window that they are not using.
    if (opened && (!isBusy || (opened.owner !== 'agent' && document.hasFocus()))) selectedId = opened.pageId;
    else if (agentPageId !== state.agentPageId && !isBusy) selectedId = agentPageId;
    state = message.state;
  } else if (message.changes) {
    if (message.changes.length > changes.length && !isBusy) selectedId = CHANGES;
    changes = message.changes;
  } else if (message.pageId) await showUpdate(message);
  if (!message.frame) render();
}

for (const [name, [title, setter, values]] of Object.entries(SWITCHES)) {
  const choice = (value) => element('label', {}, element('input', { type: 'radio', name, value }), value);
  $(name).append(title, element('span', {}, values.map(choice)));
  $(name).onchange = ({ target }) => send(setter, { value: target.value });
}

$('address').onsubmit = (event) => {
  event.preventDefault();
  command('openTab', { url: event.target.url.value });
  $('stage').focus();
};

const reason = await listen(onMessage);
viewer.clear();
document.body.classList.add('disconnected');
Object.assign($('empty'), { hidden: false, role: 'alert', textContent: reason });
