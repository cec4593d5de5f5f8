import { expect, test } from 'vitest';
import { bundle } from './program.js';

const ofWorkspace = async (entry: string) => {
  const { imports } = await bundle(`export * from '${entry}';`);
  return imports.filter((path) => path.startsWith('src/workspace/') || path === 'ignore');
};

test('importing tabwarden loads none of tabwarden/workspace, at once or later', async () => {
  expect(await ofWorkspace('tabwarden')).toEqual([]);
  expect(await ofWorkspace('tabwarden/workspace')).toEqual(expect.arrayContaining(['src/workspace/walk.ts', 'ignore']));
});
