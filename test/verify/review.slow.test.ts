import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder } from '../support/folder.js';
import { launch } from '../support/session.js';

const page = (text: string) => `<!doctype html><title>Shop</title><p>${text}</p>`;

test('the person accepts one change of two, and never one that they have not seen', async () => {
  const root = await folder({ 'index.html': page('Lamps'), 'about.html': page('Since May') });
  const session = await launch({ workspace: { root }, verify: { afterSave: false } });
  const routes = ['/index.html', '/about.html'];
  const listed = async () =>
    (await session.verifyChanges()).map(({ findings }) => findings.flatMap(({ lines }) => lines));
  await session.openLocalPreview({ path: 'index.html' });
  await session.verify({ routes });
  await writeFile(join(root, 'index.html'), page('Desks'));
  await writeFile(join(root, 'about.html'), page('Since June'));
  await session.verify({ routes });
  const [home, about] = await session.verifyChanges();
  expect(home).toMatchObject({ canAccept: true, findings: [{ lines: ['- Lamps', '+ Desks'] }] });
  expect(home.pictures.map(({ place, before, after }) => [place, before !== after])).toEqual([['/index.html', true]]);

  session.policy.update({ browserAccess: 'off' });
  await expect(session.acceptChange(home.id)).rejects.toThrow('the rules do not allow');
  session.policy.update({ browserAccess: 'act' });
  await session.takeOver();
  await session.acceptChange(home.id);
  await expect(session.acceptChange(home.id)).rejects.toThrow('no longer stands');
  expect(await listed()).toEqual([['- Since May', '+ Since June']]);

  await writeFile(join(root, 'about.html'), page('Closed'));
  await expect(session.acceptChange(about.id)).rejects.toThrow('changed again');
  expect(await listed()).toEqual([['- Since May', '+ Closed']]);
  session.handBack();
  const { data } = await session.verify({ routes, accept: true });
  expect(data.routes.map(({ status }) => status)).toEqual(['unchanged', 'changed']);
  expect(await listed()).toEqual([]);
}, 240_000);
