import { expect, test } from 'vitest';
import { runExported } from '../support/playwright-runner.js';
import { refOf } from '../support/session.js';
import { copyOfProject, sessionIn, writeFiles } from './install.js';
import { projects } from './projects.js';

const chosen = projects.filter(({ scaffold }) => ['vite-react', 'vue'].includes(scaffold));

test.for(chosen.map((project) => [project.name, project] as const))('a flow on %s is exported', async ([, project]) => {
  const root = await copyOfProject(project.scaffold);
  await writeFiles(root, project.files);
  const session = await sessionIn(root);
  const { pageId, text, data } = await session.openLocalPreview({ path: '.' });
  await session.clickElement({ pageId, ref: refOf(text, 'button "Clicked 0"') });
  const source = await session.exportTest(pageId);
  expect(source).toContain("await page.goto('/');");

  const run = () => runExported({ counter: source }, { baseURL: data.preview.url });
  for (let round = 0; round < 3; round++) expect(await run()).toEqual({ counter: 'passed' });
  const counter = project.files[project.heading];
  const broken = counter.replace(/\+ 1|\+\+/, (step) => (step === '++' ? '--' : '- 1'));
  expect(broken).not.toBe(counter);
  await writeFiles(root, { [project.heading]: broken });
  await session.readPage({ pageId });
  expect(await run()).toEqual({ counter: expect.stringContaining('Clicked 1') });
});
