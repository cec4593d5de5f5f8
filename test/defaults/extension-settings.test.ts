import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test("no workspace's own file can set the example extension's settings", () => {
  const { contributes } = JSON.parse(readFileSync('examples/vscode-extension/manifest.json', 'utf8'));
  const scopes = Object.values<{ scope: string }>(contributes.configuration.properties).map(({ scope }) => scope);
  expect(new Set(scopes)).toEqual(new Set(['application']));
});
