import { expect, test } from 'vitest';
import { open } from './tab.js';

test('what a reading has learned of a style sheet is not kept past a change to it', async () => {
  const tab = await open({
    '/': '<p>One</p><p>Two</p><p>Six</p>',
    '/sheet.css': (_request, response) => response.writeHead(200, { 'content-type': 'text/css' }).end(),
  });
  const HIDE = 'p:nth-child(2) { display: none }';
  const IDLE = 'p:nth-child(2) { color: red }';
  const changes = [
    [IDLE, `sheet.insertRule('${HIDE}')`],
    [IDLE, `sheet.deleteRule(0); sheet.insertRule('${HIDE}')`],
    [IDLE, `sheet.cssRules[0].style.display = 'none'`],
    [IDLE, `sheet.cssRules[0].style = 'display: none'`],
    [IDLE, `sheet.cssRules[0].styleMap.set('display', 'none')`],
    [IDLE, `style.textContent = '${HIDE}'`],
    ['b { display: none }', `sheet.cssRules[0].selectorText = 'p:nth-child(2)'`],
    ['@media all {}', `sheet.cssRules[0].insertRule('${HIDE}')`],
    ['body {}', `sheet.cssRules[0].insertRule('${HIDE}')`],
    [`@media print { ${HIDE} }`, `sheet.cssRules[0].media.mediaText = 'all'`],
    ['@import "/sheet.css";', `sheet.cssRules[0].styleSheet.insertRule('${HIDE}')`],
  ];
  const useSheet = (css: string) =>
    tab.page.evaluate(`new Promise((loaded) => {
      window.style = Object.assign(document.createElement('style'), { textContent: '${css}', onload: () => loaded() });
      document.head.replaceChildren(style) })`);
  for (const [css, change] of changes) {
    await useSheet(css);
    expect(await tab.read()).toBe('One\nTwo\nSix');
    await tab.page.evaluate(`{ const { sheet } = style; ${change} } 0`);
    expect(await tab.read(), change).toBe('One\nSix');
  }
  await useSheet(`@media (max-width: 500px) { ${HIDE} }`);
  expect(await tab.read()).toBe('One\nTwo\nSix');
  await tab.page.setViewportSize({ width: 400, height: 400 });
  expect(await tab.read()).toBe('One\nSix');
});

test('each of 3,000 hover rules marks its own control', async () => {
  const each = (write: (n: number) => string) => Array.from({ length: 3000 }, (_, n) => write(n)).join('');
  const { text } =
    await open(`<style>button { display: none } ${each((n) => `.c${n}:hover .d${n} { display: inline }`)}</style>
    ${each((n) => `<div class=c${n}>Row <button class=d${n}>Edit ${n}</button></div>`)}`);
  expect(text.match(/on-hover/g)).toHaveLength(3000);
});
