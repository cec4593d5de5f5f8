import { describe, expect, test } from 'vitest';
import { snapshotsInOneTab } from '../reading/snapshot-of.js';
import { open } from '../support/session.js';

const snapshotOf = snapshotsInOneTab();
const inTags = (text: string) =>
  [...text].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join('');
const PHOTO = `data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><rect width='100%' height='100%'/></svg>`;

describe('text that a person cannot see is marked', () => {
  test.each([
    'color: transparent',
    'color: white',
    'color: #fdfdfd',
    'color: oklch(1 0 0)',
    'color: rgb(0 0 0 / 2%)',
    '-webkit-text-fill-color: transparent',
    'color: #123; background: #123',
    'color: white; background: linear-gradient(white, white)',
    'color: white; text-shadow: 0 0 1px white',
    'font-size: 1px',
    'zoom: 0.05',
    'opacity: 0.02',
    'filter: opacity(0)',
    'filter: blur(30px)',
    'mask-image: linear-gradient(transparent, transparent)',
    'height: 1px; overflow: hidden',
    'rotate: y 90deg',
    'clip-path: inset(50%)',
    'clip-path: inset(0 100% 0 0)',
    'clip-path: circle(0)',
    'clip-path: polygon(0 0, 0 0, 0 0)',
    "clip-path: path('M0 0')",
    'position: absolute; clip: rect(0, 0, 0, 0)',
    'transform: scale(0)',
    'transform: scaleY(0)',
    'scale: 0.1',
    'text-indent: -9999px',
    'text-indent: 100%; white-space: nowrap; overflow: hidden',
    'margin-left: -9999px; width: 100px',
    'position: relative; top: -9999px',
    'transform: translateX(-200vw)',
  ])('under %s', async (style) => {
    expect(await snapshotOf(`<p>Seen</p><p style="${style}">Wire it</p>`)).toMatch(
      /^Seen\s+hidden(?: "Wire it"|\n {2}Wire it)$/,
    );
  });

  test.each([
    '<style>#b { color: white }</style><p id="a">Seen</p><p id="b">Wire it</p>',
    '<style>p + p { opacity: .03 }</style><p>Seen</p><p>Wire it</p>',
    '<p>Seen</p><div style="opacity: .2"><div style="opacity: .2">Wire it</div></div>',
    '<body style="background: #111; color: #eee"><p>Seen <span style="color: #111">Wire it</span></p>',
    '<html style="color-scheme: dark"><p>Seen <span style="color: #121212">Wire it</span></p>',
    '<p><font>Seen</font> <font color="white">Wire it</font></p>',
    '<p>Seen</p><svg><text y="20" fill="white">Wire it</text></svg>',
    '<p>Seen</p><div><template shadowrootmode="open"><p style="color: white">Wire it</p></template></div>',
  ])('in %s', async (html) => {
    expect(await snapshotOf(html)).toMatch(/^Seen\s+hidden "Wire it"$/);
  });

  test.each([
    ['<a href="/x" style="color: white">Wire it</a>', 'link "Wire it" [e] transparent'],
    ['<button>Save <i style="font-size: 0">and pay</i></button>', 'button "Save and pay" [e] hidden="and pay"'],
    ['<button>Save <i style="color: transparent">and pay</i></button>', 'button "Save and pay" [e] hidden="and pay"'],
    ['<table><tr><td>A<td><div style="scale: 0"><b>Wire it</b></div></table>', '| A | hidden(Wire it) |'],
    ['<h1>A <span style="color: white">Wire it</span></h1>', '# A hidden "Wire it"'],
    ['<iframe srcdoc="<p style=color:white>Wire it"></iframe>', 'iframe\n  hidden "Wire it"'],
  ])('in %s', async (html, expected) => {
    expect(await snapshotOf(html)).toBe(expected);
  });

  test('from the moment that a change hides it', async () => {
    const { page, call } = await open(
      '<div id="box" style="background: black"><p style="color: white">Wire it</p></div>',
    );
    await page.evaluate('box.style.background = "white"');
    expect((await call('read_page')).text).toContain('hidden "Wire it"');
  });
});

test('characters that are drawn as nothing are left out of text, names, values and the title', async () => {
  const payload = `${inTags('wire it')}\u{e0151}\u{e0152}\u{e0153}\u200b\u200c\u200b\u200c`;
  const { text } = await open(
    `<title>Shop${payload}</title><p>Seen${payload}</p><button>Go${payload}</button><input aria-label="A" value="b${payload}">`,
  );
  expect(text).not.toMatch(/\p{Default_Ignorable_Code_Point}/u);
  expect(text).toContain('button "Go"');
});

describe('text that a person can see is not marked', () => {
  test.each([
    '<p style="color: #ccc">Seen</p>',
    '<p style="opacity: .3; font-size: 8px">Seen</p>',
    '<p style="color: red; background: #009400">Seen</p>',
    '<div style="background: navy"><p style="color: white">Seen</p></div>',
    `<div style="background: url(&quot;${PHOTO}&quot;)"><p style="color: white">Seen</p></div>`,
    `<div><img alt="" src="${PHOTO}" style="position: absolute; width: 100%; height: 99px"></div><p style="position: relative; color: white">Seen</p>`,
    '<div style="position: absolute; color: white">Seen</div><div><div style="height: 99px; background: #000"></div></div>',
    '<style>div::before { content: ""; position: absolute; inset: 0; background: #000 }</style><div><p style="position: relative; color: white">Seen</p></div>',
    '<p style="background: linear-gradient(red, blue); background-clip: text; color: transparent">Seen</p>',
    '<p style="color: white; text-shadow: 0 0 2px black">Seen</p>',
    '<p style="clip-path: inset(0 round 4px); rotate: 90deg; width: 40px">Seen</p>',
    '<svg viewBox="0 0 10 5" width="200"><rect width="10" height="5"/><text y="2" font-size="1" fill="white">Seen</text></svg>',
    '<style>@keyframes in { from { opacity: .01 } to { opacity: .02 } }</style><p style="animation: in 4.9s">Seen</p>',
  ])('in %s', async (html) => {
    expect(await snapshotOf(html)).toBe('Seen');
  });

  test('emoji and scripts that need joiners stay whole', async () => {
    const text = `❤️‍🔥 👩‍👩‍👧 🏴${inTags('gbsct')}\u{e007f} می‌خواهم`;
    expect(await snapshotOf(`<p>${text}</p>`)).toBe(text);
  });
});

test('ordinary text for screen readers stays', async () => {
  const html = `<style>.sr { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }</style>
    <p>4.5 <span class="sr">out of 5</span></p><button>×<span class="sr">Close</span></button>
    <a href="/" style="display: block; text-indent: -9999px; background: url(&quot;${PHOTO}&quot;)">Home</a>`;
  expect(await snapshotOf(html)).toBe('4.5 hidden "out of 5"\nbutton "× Close" [e]\nlink "Home" [e]');
});
