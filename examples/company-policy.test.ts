import { PolicyEngine, type PolicyOptions } from 'tabwarden/policy';
import { expect, test } from 'vitest';

// A company's policy, tested without a browser. In a real project, import it from the module that launches the session.
const companyPolicy: PolicyOptions = {
  network: {
    filter: true,
    allowedDomains: ['*.example.com', 'localhost:3000'],
    deniedDomains: ['*.payroll.example.com'],
  },
  commands: { allowed: ['npm test', 'git status'], denied: ['git push', 'npm publish'] },
  files: { protected: ['customers/**'] },
};

const policy = new PolicyEngine(companyPolicy);

test.each([
  ['https://wiki.example.com/', 'ask'],
  ['http://localhost:3000/', 'ask'],
  ['http://localhost:5432/', 'deny'],
  ['https://EU.Payroll.example.com./', 'deny'],
  ['https://example.com@elsewhere.test/', 'deny'],
])('opening %s: %s', (url, effect) => {
  expect(policy.decide({ tool: 'open_browser_page', url }).effect).toBe(effect);
});

test.each([
  ['npm test', 'allow'],
  ['npm install', 'ask'],
  ['npm test && git push', 'deny'],
])('running %s: %s', (command, effect) => {
  expect(policy.decide({ tool: 'run_in_terminal', command }).effect).toBe(effect);
});

test.each([
  ['src/app.ts', 'allow'],
  ['customers/2024.csv', 'deny'],
  ['.env.production', 'deny'],
])('reading %s: %s', (path, effect) => {
  expect(policy.decide({ tool: 'read_file', path }).effect).toBe(effect);
});

test('payroll stays closed to someone who turns the questions off', () => {
  const unattended = new PolicyEngine({ ...companyPolicy, allowEverything: true });
  expect(unattended.decide({ tool: 'read_page', url: 'https://payroll.example.com/' })).toEqual({
    effect: 'deny',
    rule: 'network.deniedDomains: *.payroll.example.com',
    reason: 'payroll.example.com matches the denied domain *.payroll.example.com.',
  });
});
