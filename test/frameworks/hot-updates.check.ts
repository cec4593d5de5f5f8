import { expect, test } from 'vitest';
import { copyOfProject, placeOf, sessionIn, writeFiles } from './install.js';

const PARTS = `'use client';
import { Component } from 'react';

export function Button({ children }) {
  return <button>{children}</button>;
}

export class Boundary extends Component {
  state = { hasFailed: false };
  static getDerivedStateFromError = () => ({ hasFailed: true });
  render() {
    return this.state.hasFailed ? <p>Something went wrong</p> : this.props.children;
  }
}
`;

const shop = ({ top = '', style = '', cover = '', crash = '' } = {}) => `'use client';
import { Button } from './parts';
${top}
export default function Shop() {
  ${crash}
  return (
    <section style={{ position: 'relative', background: '#fff', color: '#000' }}>
      <p className="old" style={{ color: '#ccc' }}>Small print</p>
      <p className="price" style={{ ${style} }}>Ten euros</p>
      <Button>Buy</Button>
      ${cover}
    </section>
  );
}
`;

const LAYOUT = `'use client';
import Shop from './shop';
import { Boundary } from './parts';

export default function Page() {
  return <Boundary><Shop /></Boundary>;
}
`;

test.for([
  ['vite-react', 'src', 'App'],
  ['next', 'app', 'page'],
] as const)('after hot updates on %s', async ([scaffold, home, entry]) => {
  const root = await copyOfProject(scaffold);
  const file = `${home}/shop.tsx`;
  await writeFiles(root, { [file]: shop(), [`${home}/parts.tsx`]: PARTS, [`${home}/${entry}.tsx`]: LAYOUT });
  const session = await sessionIn(root);
  const { pageId } = await session.openLocalPreview({ path: '.' });
  const readAfterSaving = async (content: string) => {
    await writeFiles(root, { [file]: content });
    return (await session.readPage({ pageId, full: true })).text;
  };

  const pale = shop({ top: '// One\n// Two\n', style: `color: '#eee'` });
  const finding = /new problem: p\.price.*/.exec(await readAfterSaving(pale))?.[0];
  expect.soft(finding).toMatch(placeOf({ [file]: pale }, file, 'Ten euros'));

  const covered = shop({ cover: `<div className="veil" style={{ position: 'absolute', inset: 0 }} />` });
  const cover = /new problem: button "Buy".*/.exec(await readAfterSaving(covered))?.[0];
  expect.soft(cover).toMatch(placeOf({ [file]: covered }, file, 'veil'));
  await readAfterSaving(shop());

  const crash = await readAfterSaving(
    shop({ crash: `if (typeof window !== 'undefined') throw new Error('No stock');` }),
  );
  expect.soft(crash).toContain('No stock');
  expect.soft(crash).not.toContain('problem gone');
  const fixed = await readAfterSaving(shop());
  expect.soft(fixed).toContain('Ten euros');
  expect.soft(fixed).not.toMatch(/went wrong|No stock|new problem/);

  // A file that also exports what is no component cannot be updated in place, and Next.js warns of that.
  for (const rate of [1, 2]) {
    const text = await readAfterSaving(shop({ top: `export const rate = ${rate};` }).replace('Ten', `${rate}`));
    expect.soft(text).toContain(`${rate} euros`);
    expect.soft(text).not.toMatch(/Fast Refresh|warning|error/i);
  }
});
