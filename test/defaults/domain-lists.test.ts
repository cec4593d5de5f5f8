import { PolicyEngine, parseSettings } from 'tabwarden';
import { expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { launch } from '../support/session.js';

const effects = (policy: PolicyEngine) =>
  ['https://bad.test/', 'https://good.test/'].map((url) => policy.decideHost(url).effect);

test('a denied domain is denied with no word of the filter', async () => {
  const site = await serve({ '/': 'Hello' });
  const session = await launch({ policy: { network: { deniedDomains: ['127.0.0.1'] } } });
  expect((await session.call('open_browser_page', { url: site.url })).status).toBe('denied_by_policy');
  expect(site.requests).toEqual([]);
});

test.each([
  [{ deniedDomains: ['bad.test'] }, ['deny', 'allow']],
  [{ allowedDomains: ['good.test'] }, ['deny', 'allow']],
  [{ filter: undefined, deniedDomains: ['bad.test'] }, ['deny', 'allow']],
  [{ filter: false, deniedDomains: ['bad.test'] }, ['allow', 'allow']],
  [{ allowedDomains: [], deniedDomains: [] }, ['allow', 'allow']],
])('%j, as options, as an update and in a settings file', (network, expected) => {
  expect(effects(new PolicyEngine({ network }))).toEqual(expected);

  const updated = new PolicyEngine();
  updated.update({ network });
  updated.update({ mode: 'agent' });
  expect(effects(updated)).toEqual(expected);

  const file = JSON.stringify({
    'chat.agent.networkFilter': network.filter,
    'chat.agent.allowedNetworkDomains': network.allowedDomains,
    'chat.agent.deniedNetworkDomains': network.deniedDomains,
  });
  expect(effects(new PolicyEngine(parseSettings(file).policy))).toEqual(expected);
});

test('emptying the lists lifts a filter that they turned on, and one that was set keeps its setting', () => {
  const policy = new PolicyEngine({ network: { deniedDomains: ['bad.test'] } });
  expect(policy.config.network.filter).toBe(true);
  policy.update({ network: { deniedDomains: [] } });
  expect(effects(policy)).toEqual(['allow', 'allow']);

  policy.update({ network: { filter: false } });
  policy.update({ network: { deniedDomains: ['bad.test'] } });
  expect(effects(policy)).toEqual(['allow', 'allow']);
});
