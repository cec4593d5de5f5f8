import { command as send, subscribe } from './api.js';
import { showPage, viewer } from './screen.js';

const SCOPES = { session: 'This session', workspace: 'This workspace', global: 'Everywhere' };
const SWITCHES = {
  mode: ['Mode', ['agent', 'builder', 'learn', 'ask', 'plan']],
  browserAccess: ['Browser', ['off', 'view', 'act']],
};

const OUTCOMES = {
  running: 'running',
  failed: 'failed',
  invalid_call: 'failed',
  denied_by_rule: 'not in this mode',
  denied_by_policy: 'blocked',
  declined: 'declined',
  interrupted: 'stopped',
};
const GRANTS = { open_browser_page: 'Open pages', navigate_page: 'Go to URLs', run_playwright_code: 'Run code' };

const $ = (id) => document.getElementById(id);
const drawn = new Map();
const unfolded = new Set();
let state = { pages: [] };
let selectedId;

/** Hand back, or Share, must not overtake the keys that were typed before it. */
const command = (name, args) => viewer.flush().then(() => send(name, args));

/** Strings become text nodes, so nothing from a page or an agent is ever parsed as HTML. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

function button(label, onclick, properties) {
  return element('button', { type: 'button', onclick, ...properties }, label);
}

/** Redraws a part only when its data has changed, which keeps the focus and half-made choices. */
function draw(id, data, render) {
  if (drawn.get(id) === JSON.stringify([data])) return false;
  drawn.set(id, JSON.stringify([data]));
  $(id).replaceChildren(...[render(data)].flat().filter(Boolean));
  return true;
}

function tab({ pageId, title, url, owner, shared }) {
  const kind = owner === 'agent' ? 'agent' : shared ? 'shared' : 'private';
  const select = () => {
    selectedId = pageId;
    render();
  };
  const parts = [
    element('span', { className: 'title' }, title || url),
    element('span', { className: `badge ${kind}` }, kind),
  ];
  return button(parts, select, { className: 'tab', title: title || url, ariaCurrent: String(pageId === selectedId) });
}

function tools([page, inControl]) {
  const share = () => command('share', { pageId: page.pageId, shared: !page.shared });
  return [
    page && page.owner !== 'agent' && button(page.shared ? 'Stop sharing' : 'Share with agent', share),
    page && button('Close tab', () => command('closeTab', { pageId: page.pageId })),
    button('Retry preview', () => command('retryPreview')),
    button(inControl ? 'Hand back' : 'Take over', () => command(inControl ? 'handBack' : 'takeOver'), {
      className: inControl ? 'warm' : '',
    }),
  ];
}

function feedItem({ text, kind, summary, calls }, index) {
  const rows = calls.map(({ label, status, durationMs }) => {
    const outcome = status === 'ok' ? `${Math.round(durationMs)} ms` : OUTCOMES[status];
    return element('li', { className: status }, element('span', {}, label), element('small', {}, outcome));
  });
  const open = unfolded.has(index) || calls.some(({ status }) => status === 'running');
  const onclick = () => (open || unfolded.has(index) ? unfolded.delete(index) : unfolded.add(index));
  const details = element('details', { open }, element('summary', { onclick }, summary), element('ul', {}, rows));
  return element('li', { className: kind }, element('p', {}, text), calls.length > 0 && details);
}

function questionCard({ id, title, message, url, code, command: line, detail, canRemember }) {
  const domainOnly = element('input', { type: 'checkbox', checked: Boolean(url) });
  const answer = (allow, remember) => () => command('answer', { id, allow, remember, domainOnly: domainOnly.checked });
  const subject = code ?? line ?? detail ?? url;
  return element(
    'section',
    { className: 'card', ariaLabel: title },
    element('h3', {}, title),
    element('p', {}, message),
    subject && !message.includes(subject) && element('pre', {}, subject),
    element(
      'div',
      { className: 'row' },
      button(canRemember ? 'Allow once' : 'Allow', answer(true), { className: 'primary' }),
      button('Deny', answer(false)),
    ),
    canRemember && [
      element(
        'div',
        { className: 'row split' },
        'Always allow in',
        url && element('label', { className: 'choice' }, domainOnly, 'this domain only'),
      ),
      element(
        'div',
        { className: 'row' },
        Object.entries(SCOPES).map(([scope, label]) => button(label, answer(true, scope))),
      ),
    ],
  );
}

function grantRow({ id, tool, domain, scope }) {
  const limits = element('small', {}, `${domain ?? 'any domain'} · ${SCOPES[scope].toLowerCase()}`);
  return element(
    'li',
    {},
    element('span', {}, GRANTS[tool] ?? element('code', {}, tool), limits),
    button('Revoke', () => command('revoke', { id })),
  );
}

function statusOf(page, isPrivate) {
  if (state.inControl) return 'You have control. The agent waits until you hand back.';
  if (!page) return 'The browser starts when it is first needed.';
  return isPrivate ? 'Only you can see this tab.' : 'The agent can use this tab. Take over to use it yourself.';
}

function render() {
  const page = state.pages.find(({ pageId }) => pageId === selectedId) ?? state.pages.at(-1);
  const isPrivate = page !== undefined && page.owner !== 'agent' && !page.shared;
  selectedId = page?.pageId;
  showPage(selectedId, isPrivate || state.inControl);
  $('empty').hidden = page !== undefined;
  $('status').textContent = statusOf(page, isPrivate);
  document.body.classList.toggle('in-control', state.inControl);
  if (document.activeElement !== $('address').url) $('address').url.value = page?.url ?? '';
  for (const name of Object.keys(SWITCHES)) $(name).querySelector(`[value=${state[name]}]`).checked = true;

  const newTab = button('+', () => command('openTab'), { className: 'tab', ariaLabel: 'New private tab' });
  if (draw('tabs', [state.pages, selectedId], ([pages]) => [...pages.map(tab), newTab])) {
    $('tabs').querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }
  draw('tools', [page, state.inControl], tools);
  draw('agent', state.running, (running) =>
    running ? button('Stop', () => command('stop')) : button('Run', () => command('run'), { className: 'primary' }),
  );
  draw('grants', state.grants, (grants) => grants.map(grantRow));
  const grown = [
    draw('feed', state.feed, (feed) => feed.map(feedItem)),
    draw('questions', state.questions, (questions) => questions.map(questionCard)),
  ];
  if (grown.includes(true)) $('thread').scrollTop = $('thread').scrollHeight;
}

for (const [name, [title, values]] of Object.entries(SWITCHES)) {
  const choice = (value) => element('label', {}, element('input', { type: 'radio', name, value }), value);
  $(name).append(title, element('span', {}, values.map(choice)));
  $(name).onchange = ({ target }) => {
    command('setPolicy', { mode: state.mode, browserAccess: state.browserAccess, [name]: target.value });
  };
}

$('address').onsubmit = (event) => {
  event.preventDefault();
  command('openTab', { url: event.target.url.value });
  event.target.url.blur();
};

subscribe('state', (next) => {
  // Show a new tab, and follow the agent from tab to tab, unless the person is busy with one.
  const opened = next.pages.findLast(({ pageId }) => !state.pages.some((page) => page.pageId === pageId));
  const isBusy = viewer.element.contains(document.activeElement);
  if (opened && (opened.owner !== 'agent' || !isBusy)) selectedId = opened.pageId;
  else if (next.agentPageId !== state.agentPageId && !isBusy) selectedId = next.agentPageId;
  state = next;
  render();
}).then(() => {
  viewer.clear();
  for (const part of document.querySelectorAll('header, nav, #toolbar, aside')) part.inert = true;
  document.body.classList.add('disconnected');
  $('empty').hidden = true;
  $('status').textContent = 'The panel’s server has stopped. Start it again, and open the URL that it prints.';
});
