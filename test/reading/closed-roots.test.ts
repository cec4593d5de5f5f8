import { expect, test } from 'vitest';
import { open } from './tab.js';

const closed = (html: string) => `<template shadowrootmode=closed>${html}</template>`;
const INNER = `<button onclick="top.document.title = 'pressed'">Inner</button>`;

test.each([
  ['alone', `<div>${closed(INNER)}</div>`],
  ['around a slot', `<div>${closed(`<slot></slot>${INNER}`)}<p>Light</p></div>`],
  ['in another', `<x-a>${closed(`<x-b>${closed(INNER)}</x-b>`)}</x-a>`],
  ['in an open one', `<div><template shadowrootmode=open><p>${closed(INNER)}</p></template></div>`],
  ['in a frame', `<iframe src="/frame"></iframe>`],
  ['in a large page', `<div>${closed(INNER)}</div>${'<p>Text</p>'.repeat(500)}`],
])('a closed shadow root that the markup declares is read and operated: %s', async (_name, html) => {
  const tab = await open({ '/': html, '/frame': `<div>${closed(INNER)}</div>` });
  await tab.click('button "Inner"');
  expect(await tab.page.title()).toBe('pressed');
});
