import { describe, expect, test } from 'vitest';
import { refOf } from '../support/session.js';
import { snapshotsInOneTab } from './snapshot-of.js';
import { open } from './tab.js';

const snapshotOf = snapshotsInOneTab();

describe('what a person cannot see', () => {
  const inside = 'Unseen <a href="#x">Unseen</a> <input aria-label="Unseen">';

  test.each([
    'display: none',
    'visibility: hidden',
    'content-visibility: hidden',
    'opacity: 0; pointer-events: none',
    'max-height: 0; overflow: hidden',
    'width: 0; overflow: clip',
  ])('is left out under %s', async (style) => {
    expect(await snapshotOf(`<p>Seen</p><div style="${style}">${inside}</div>`)).toBe('Seen');
  });

  test.each([
    `<div hidden="until-found">${inside}</div>`,
    `<div popover>${inside}</div>`,
    `<dialog>${inside}</dialog>`,
    `<template>${inside}</template>`,
    '<input type="hidden" value="Unseen">',
    '<p style="opacity: 0">Unseen</p>',
    '<p style="font-size: 0">Unseen</p>',
    '<svg><defs><text>Unseen</text></defs><symbol><text>Unseen</text></symbol></svg>',
  ])('is left out in %s', async (html) => {
    expect(await snapshotOf(`<p>Seen</p>${html}`)).toBe('Seen');
  });

  test.each([
    ['<p style="position: absolute; left: -9999px">Aside</p>', 'hidden "Aside"'],
    ['<p style="position: absolute; width: 1px; height: 1px; overflow: hidden">Aside</p>', 'hidden "Aside"'],
    ['<div style="position: fixed; left: 100%"><a href="#a">Drawer</a></div>', 'hidden\n  link "Drawer" [e]'],
    [
      '<div style="position: fixed; bottom: 0"><p style="position: absolute; top: 0">Console</p></div>',
      'hidden "Console"',
    ],
    [
      '<p>Join <span style="position: absolute; width: 1px; height: 1px; overflow: hidden"><input type=checkbox aria-label=Trap></span>',
      'Join\nhidden\n  checkbox "Trap" [e]',
    ],
    ['<button style="opacity: 0">Ghost</button>', 'button "Ghost" [e] transparent'],
    ['<div inert><button>Frozen</button></div>', 'button "Frozen" [e] inert'],
  ])('is marked in %s', async (html, expected) => {
    expect(await snapshotOf(html)).toBe(expected);
  });
});

describe('what a person can see', () => {
  test.each([
    '<div style="visibility: hidden">No <b style="visibility: visible">Seen</b></div>',
    '<div style="font-size: 0">No <b style="font-size: 16px">Seen</b></div>',
    '<div style="height: 0; overflow: hidden">No <p style="position: absolute">Seen</p></div>',
    '<div style="height: 0; overflow: hidden; position: relative">No <p style="position: fixed">Seen</p></div>',
    '<div style="height: 0">Seen</div>',
    '<div aria-hidden="true">Seen</div>',
    '<div style="display: contents">Seen</div>',
    '<p style="margin-top: 5000px; content-visibility: auto">Seen</p>',
    '<p style="margin-top: 5000px; opacity: 0; transition: opacity 1s">Seen</p>',
    '<style>p::before { content: "Seen" } p::after { content: "»" }</style><p></p>',
  ])('is read in %s', async (html) => {
    expect(await snapshotOf(html)).toBe('Seen');
  });

  test.each([
    ['<p><s>$20</s> $15</p>', '~~$20~~ $15'],
    ['<ol start="4"><li>Mix<li value="9">Bake<li>Eat</ol>', '4. Mix\n9. Bake\n10. Eat'],
    ['<ul><li>Fruit<ul><li>Fig</ul></ul>', 'Fruit\n  Fig'],
    ["<pre>if x:\n    y = '  a  '</pre>", "if x:\n    y = '  a  '"],
    ['<p style="white-space: pre-line">One   two\nthree</p>', 'One two\nthree'],
    ['<table role="presentation"><tr><td>Left<td>Right</table>', 'Left\nRight'],
    ['<progress value="3" max="10" aria-label="Upload"></progress>', 'progressbar "Upload" value="3 of 10"'],
    ['<canvas aria-label="Sales">Your browser is too old</canvas>', 'canvas "Sales"'],
    ['<details><summary>More</summary>Unseen</details>', 'button "More" [e] collapsed'],
  ])('keeps its meaning in %s', async (html, expected) => {
    expect(await snapshotOf(html)).toBe(expected);
  });
});

describe('what shows on hover', () => {
  test.each([
    'button { display: none } li:hover button { display: inline }',
    'button { visibility: hidden } li:hover > button { visibility: visible }',
    'button { opacity: 0; pointer-events: none } li { &:hover button { opacity: 1; pointer-events: auto } }',
    'li:not(:hover) button { display: none }',
    'button { display: none } button:is(:where(li):hover *) { display: inline }',
  ])('a button is marked and can be clicked, under %s', async (css) => {
    const tab = await open(`<style>${css}</style><p>Tasks</p>
      <ul><li>Milk <button onclick="document.title = 'deleted'">Delete</button></ul>`);
    expect(tab.text).toBe('Tasks\nMilk button "Delete" [e] on-hover');
    await tab.click('button "Delete"');
    expect(await tab.page.title()).toBe('deleted');
  });

  test('a menu is left out, and what opens it has a ref', async () => {
    const tab = await open(`<style>.menu ul { display: none } .menu:hover ul { display: block }</style><p>Shop</p>
      <div class="menu">Products<ul><li><a href="#lamps">Lamps</a></ul></div>`);
    expect(tab.text).toBe('Shop\nhoverable "Products" [e]');
    const { text } = await tab.call('hover_element', { ref: tab.ref('hoverable "Products"') });
    await tab.call('click_element', { ref: refOf(text, 'link "Lamps"') });
    expect(tab.page.url()).toContain('#lamps');
  });

  test('a word with a listener for the pointer has a ref', async () => {
    const tab = await open(`<p>Shop</p><p>Includes <span id="word">VAT</span></p><p id="tip"></p>
      <script>word.addEventListener('mouseenter', () => { tip.textContent = 'A tax'; })</script>`);
    expect((await tab.call('hover_element', { ref: tab.ref('hoverable "VAT"') })).text).toContain('A tax');
  });
});

test.each([
  ['native', '<dialog id="box" aria-label="Cookies"><button>Agree</button></dialog><script>box.showModal()</script>'],
  [
    'drawn',
    `<div style="position: fixed; inset: 0; background: #0008"></div>
     <div role="dialog" aria-modal="true" aria-label="Cookies" style="position: fixed; inset: 40%"><button>Agree</button></div>`,
  ],
  [
    'undeclared',
    `<div style="position: fixed; inset: 0; background: #0008">
     <div role="dialog" aria-label="Cookies" style="margin: 40vh"><button>Agree</button></div></div>`,
  ],
])('a modal (%s) is evident, and a click under its backdrop fails and names it', async (_kind, modal) => {
  const tab = await open(`<title>Shop</title><button onclick="document.title = 'bought'">Buy</button>${modal}`);
  expect(tab.text.split('\n')).toEqual([
    '… the page is behind dialog "Cookies"',
    'button "Buy" [e]',
    'dialog "Cookies" modal',
    '  button "Agree" [e]',
  ]);
  const { status, code, text } = await tab.click('button "Buy"');
  expect(status).toBe('failed');
  expect(code).not.toBe('timeout');
  expect(text).toContain('dialog "Cookies"');
  expect(await tab.page.title()).toBe('Shop');
});
