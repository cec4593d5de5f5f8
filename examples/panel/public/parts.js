// What the panel's lists are made of.
import { button, element } from './dom.js';

const SCOPES = { session: 'This session', workspace: 'This workspace', global: 'Everywhere' };
const GRANTS = { open_browser_page: 'Open pages', navigate_page: 'Go to URLs', run_playwright_code: 'Run code' };
const OUTCOMES = {
  running: 'running',
  failed: 'failed',
  invalid_call: 'failed',
  denied_by_rule: 'not in this mode',
  denied_by_policy: 'blocked',
  declined: 'declined',
  interrupted: 'stopped',
};
const unfolded = new Set();

export function badge(kind, text = kind) {
  return element('span', { className: `badge ${kind}` }, text);
}

export function tabLabel({ title, url, owner, shared, identity, conditions }) {
  return [
    element('span', { className: 'title' }, title || url),
    badge(owner === 'agent' ? 'agent' : shared ? 'shared' : 'private'),
    identity && badge('unreal', `as ${identity}`),
    conditions && badge('unreal', 'simulated'),
  ];
}

export function feedItem({ text, kind, summary, calls }, index) {
  const rows = calls.map(({ label, status, code, durationMs }) => {
    const isCutShort = code === 'taken_over';
    const outcome = isCutShort ? 'you cut in' : (OUTCOMES[status] ?? `${Math.round(durationMs)} ms`);
    const className = isCutShort ? 'paused' : status;
    return element('li', { className }, element('span', {}, label), element('small', {}, outcome));
  });
  const open = unfolded.has(index) || calls.some(({ status }) => status === 'running');
  const onclick = ({ target }) => unfolded[target.parentElement.open ? 'delete' : 'add'](index);
  const heading = element('summary', { id: `calls-${index}`, onclick }, summary || 'Steps');
  const details = element('details', { open }, heading, element('ul', {}, rows));
  return element('li', { className: kind }, element('p', {}, text), calls.length > 0 && details);
}

export function questionCard({ id, title, message, url, code, command, detail, canRemember }, onAnswer) {
  const domainOnly = element('input', { type: 'checkbox', id: `domain-${id}`, checked: Boolean(url) });
  const answer = (allow, remember) => () => onAnswer({ id, allow, remember, domainOnly: domainOnly.checked });
  const subject = code ?? command ?? detail ?? url;
  return element(
    'section',
    { className: 'card', ariaLabel: title },
    element('h3', {}, title),
    element('p', {}, message),
    subject && !message.includes(subject) && element('pre', { tabIndex: 0 }, subject),
    element(
      'div',
      { className: 'row' },
      button(`allow-${id}`, canRemember ? 'Allow once' : 'Allow', answer(true), { className: 'primary' }),
      button(`deny-${id}`, 'Deny', answer(false)),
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
        Object.entries(SCOPES).map(([scope, label]) => button(`${scope}-${id}`, label, answer(true, scope))),
      ),
    ],
  );
}

export function grantRow({ id, tool, domain, scope }, onRevoke) {
  const limits = element('small', {}, `${domain ?? 'any domain'} · ${SCOPES[scope].toLowerCase()}`);
  return element(
    'li',
    {},
    element('span', {}, GRANTS[tool] ?? element('code', {}, tool), limits),
    button(`revoke-${id}`, 'Revoke', () => onRevoke({ id })),
  );
}

export function changeCard({ id, findings, pictures, canAccept }, isAccepting, onAccept) {
  const line = (text) => element({ '- ': 'del', '+ ': 'ins' }[text.slice(0, 2)] ?? 'span', {}, text);
  const figure = (caption, place, png) =>
    png &&
    element(
      'figure',
      {},
      element('figcaption', {}, `${caption}: ${place}`),
      element('img', { alt: `${caption}: ${place}`, src: `data:image/png;base64,${png}` }),
    );
  return element(
    'article',
    { className: 'card' },
    findings.flatMap(({ kind, places, lines }) => [
      element('h3', {}, badge(kind === 'fixed' ? 'shared' : 'private', kind), ` ${places.join('; ')}`),
      element('div', { className: 'lines' }, lines.map(line)),
    ]),
    canAccept
      ? button(`accept-${id}`, isAccepting ? 'Accepting…' : 'Accept this change', () => onAccept({ id }), {
          className: 'primary',
        })
      : element('p', {}, 'This cannot be accepted: it is against a commit, or its flow must be recorded again.'),
    pictures.map(({ place, before, after }) =>
      element('div', { className: 'pictures' }, figure('Before', place, before), figure('After', place, after)),
    ),
  );
}
