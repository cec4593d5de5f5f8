import { expect, test } from 'vitest';
import { app } from '../support/bundle.js';
import { runExported } from '../support/playwright-runner.js';
import { open } from '../support/session.js';

const palette = (wrapper: string, props = '') =>
  app(`import { Command } from 'cmdk'; import { useState } from 'react'; import { createRoot } from 'react-dom/client';
    function Palette() {
      const [isOpen, setOpen] = useState(true); window.isOpen = isOpen;
      const item = (name) => <Command.Item key={name} onSelect={() => { (window.chosen ??= []).push(name); ${props && 'setOpen(false)'} }}>{name}</Command.Item>;
      return <${wrapper} label="Commands" ${props}><Command.Input /><Command.List>
        <Command.Group heading="Files">{['New file', 'Open file'].map(item)}</Command.Group>
        <Command.Group heading="View">{['Dark theme', 'Zoom in'].map(item)}</Command.Group></Command.List></${wrapper}>;
    }
    createRoot(root).render(<Palette />)`);

test.each([
  ['on the page', () => palette('Command')],
  ['in a dialog', () => palette('Command.Dialog', 'open={isOpen} onOpenChange={setOpen}')],
])("cmdk's palette %s runs the command, once", async (_where, site) => {
  const { call, page } = await open(await site());
  const fill = (value: string) => call('fill_form', { fields: [{ selector: 'input', value }] });
  expect((await fill('Nonsense')).status).toBeDefined();
  expect(await page.evaluate('[window.chosen, isOpen]')).toEqual([undefined, true]);
  const { status, text } = await fill('Dark theme');
  expect(status, text).toBe('ok');
  expect(await page.evaluate('chosen')).toEqual(['Dark theme']);
});

test('an option far down a virtual list is scrolled to, by the exported test too', { timeout: 180_000 }, async () => {
  const { call, page, session, pageId } = await open(
    await app(`import { useVirtualizer } from '@tanstack/react-virtual'; import { useRef, useState } from 'react'; import { createRoot } from 'react-dom/client';
      function List({ choose }) {
        const box = useRef(); const rows = useVirtualizer({ count: 2000, getScrollElement: () => box.current, estimateSize: () => 24 });
        return <div ref={box} id="list" role="listbox" style={{ height: 240, overflow: 'auto' }}><div style={{ height: rows.getTotalSize(), position: 'relative' }}>
          {rows.getVirtualItems().map(({ index, start }) => <div key={index} role="option" onClick={() => choose('City ' + index)}
            style={{ position: 'absolute', top: start, height: 24, width: '100%' }}>City {index}</div>)}</div></div>;
      }
      function Select() {
        const [isOpen, setOpen] = useState(false); const [city, setCity] = useState('Choose');
        return <><button role="combobox" aria-label="City" aria-controls="list" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>{city}</button>
          {isOpen && <List choose={(name) => { setCity(name); setOpen(false) }} />}</>;
      }
      createRoot(root).render(<Select />)`),
  );
  expect(await call('type_in_page', { selector: 'button', text: 'City 1800' })).toMatchObject({ status: 'ok' });
  expect(await page.textContent('button')).toBe('City 1800');
  expect(await runExported({ far: await session.exportTest(pageId) })).toEqual({ far: 'passed' });
});

test('Sortable takes a drag by mouse and by finger, and refuses one to a list that is not its own', {
  timeout: 180_000,
}, async () => {
  const items = (names: string) => [...names].map((name) => `<li style="height:50px">Card ${name}`).join('');
  const { call, page, session, pageId } = await open(
    await app(
      `import Sortable from 'sortablejs'; new Sortable(one, { animation: 100 })`,
      `<ul id=one>${items('ABC')}</ul><ul>${items('X')}</ul>`,
    ),
  );
  const drag = (from: string, to: string) =>
    call('drag_element', { fromSelector: `text=Card ${from}`, toSelector: `text=Card ${to}` });
  const order = async () => (await page.locator('#one li').allTextContents()).join('').replaceAll('Card ', '');
  expect((await drag('C', 'X')).code).toBe('drag_not_taken');
  expect((await drag('A', 'C')).status).toBe('ok');
  expect(await order()).toBe('BCA');
  expect(await runExported({ sorted: await session.exportTest(pageId) })).toEqual({ sorted: 'passed' });
  await call('navigate_page', { type: 'reload', device: 'phone' });
  expect((await drag('C', 'A')).status).toBe('ok');
  expect(await order()).toBe('CAB');
});
