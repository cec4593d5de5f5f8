import { expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { open, refOf } from '../support/session.js';
import { casePage } from './cases.js';

const LOG = `<style>body { margin: 0 }</style><script>var log = []; for (const type of ['click', 'mousemove', 'mousedown', 'mouseup'])
  addEventListener(type, (e) => log.push([type, e.target.id, e.offsetX, e.offsetY, e.shiftKey].join(' ')))</script>`;

test('a point is of the viewport or of a target, and the result says what was hit', async () => {
  const { call, page } =
    await open(`${LOG}<button id=b style="display:block;border:0;width:90px;height:40px">Go</button>
    <div style="height:2000px"></div><canvas id=c aria-label=Board width=400 height=3000></canvas>`);
  const last = (type: string) => page.evaluate(`log.findLast((line) => line.startsWith('${type}'))`);

  expect((await call('click_element', { x: 5, y: 6, modifiers: ['Shift'] })).text).toContain('hit button "Go" [e1]');
  expect(await last('click')).toBe('click b 5 6 true');
  expect((await call('click_element', { selector: '#c', x: 30, y: 2900 })).text).toContain('hit canvas "Board"');
  expect(await last('click')).toBe('click c 30 2900 false');
  await call('hover_element', { selector: '#c', x: 7, y: 8 });
  expect(await last('mousemove')).toBe('mousemove c 7 8 false');
  await call('drag_element', { fromSelector: '#c', fromX: 10, fromY: 20, toSelector: '#c', toX: 300, toY: 1500 });
  expect([await last('mousedown'), await last('mouseup')]).toEqual([
    'mousedown c 10 20 false',
    'mouseup c 300 1500 false',
  ]);
  await call('click_element', { ref: 'e1', modifiers: ['Shift'] });
  expect(await last('click')).toMatch(/^click b .* true$/);
  await call('drag_element', { fromX: 3, fromY: 4, toX: 80, toY: 30 });
  expect([await last('mousedown'), await last('mouseup')]).toEqual(['mousedown b 3 4 false', 'mouseup b 80 30 false']);

  await page.evaluate('log = []');
  for (const [tool, args] of [
    ['click_element', { x: 5000, y: 5 }],
    ['click_element', { x: 5 }],
    ['click_element', { selector: '#c', x: 9000, y: 5 }],
    ['hover_element', { x: -1, y: 5 }],
    ['drag_element', { fromX: 5, fromY: 5, toX: 5, toY: 1e30 }],
    ['drag_element', { fromX: 5, fromY: 5, toX: 5, toY: 5000 }],
  ] as const) {
    expect((await call(tool, args)).status, JSON.stringify(args)).toBe('invalid_call');
  }
  expect(await page.evaluate(`[scrollY, log.filter((line) => !line.startsWith('mousemove'))]`)).toEqual([0, []]);
});

test('a point reaches into frames, but not into a blocked one, and cannot drag from a password', async () => {
  const other = await serve({
    '/': '<button style="width:100%;height:90px" onclick="textContent = 1">Theirs</button>',
  });
  const place = (top: number) => `style="position:absolute;left:0;top:${top}px;width:200px;height:100px"`;
  const { call, page, session } = await open(`<iframe ${place(0)} src="http://localhost:${other.port}"></iframe>
    <input type=password value=dummy-secret ${place(200)}><input id=plain ${place(400)}>`);
  expect((await call('click_element', { x: 50, y: 50 })).text).toMatch(/hit button "Theirs" \[e\d\][\s\S]*button "1"/);
  for (const [tool, args] of [
    ['drag_element', { fromX: 20, fromY: 250, toX: 20, toY: 450 }],
    ['drag_element', { fromSelector: '#plain', toX: 20, toY: 250 }],
    ['click_element', { x: 20, y: 250, button: 'middle' }],
  ] as const) {
    expect((await call(tool, args)).code).toBe('protected_field');
  }

  session.policy.update({ network: { filter: true, deniedDomains: ['localhost'] } });
  for (const [tool, args] of [
    ['click_element', { x: 50, y: 50 }],
    ['hover_element', { selector: 'iframe', x: 50, y: 50 }],
    ['drag_element', { fromSelector: '#plain', toX: 50, toY: 50 }],
  ] as const) {
    expect((await call(tool, args)).code).toBe('blocked_frame');
  }
  expect(await page.inputValue('#plain')).toBe('');
});

test('a drop goes where it is told, and a call that did nothing has not scrolled', async () => {
  const { call, ref, page } = await open(casePage('drag-position'));
  const drop = (toX: number, toY: number) =>
    call('drag_element', { fromRef: ref('button "node"'), toRef: ref('"Canvas"'), toX, toY });
  const { text } = await drop(300, 250);
  await drop(100, 50);
  expect(await page.$$eval('#s button', (nodes) => nodes.map(({ style }) => Number.parseInt(style.left, 10)))).toEqual([
    expect.closeTo(299, -0.5),
    expect.closeTo(99, -0.5),
  ]);
  await page.evaluate(
    `Object.assign(s.lastChild.style, { left: s.firstChild.style.left, top: s.firstChild.style.top })`,
  );
  const refused = await call('click_element', { ref: refOf(text, 'button "Node 1"') });
  expect(refused).toMatchObject({ code: 'covered', text: expect.not.stringContaining('Canvas scrolled') });

  await page.evaluate(`for (const node of s.children) node.style.top = '2000px'`);
  expect((await call('click_element', { selector: 'text=Node 1' })).code).toBe('covered');
  expect(await page.evaluate('[c.scrollLeft, c.scrollTop]')).toEqual([0, 0]);
});

test('a stroked SVG shape is clicked on its stroke, whatever its form or transform', async () => {
  const shapes = {
    straight: '<path d="M10 10H300"',
    upright: '<line x1=350 x2=350 y1=10 y2=200',
    corner: '<path d="M10 40V200H300"',
    turned: '<path d="M0 0V90H90" transform="translate(500 20) rotate(30) scale(1.5)"',
    ring: '<circle cx=100 cy=320 r=70',
    vast: '<path d="M20 500V3500H3000"',
  };
  const markup = Object.entries(shapes).map(
    ([id, shape]) => `${shape} id=${id} aria-label=${id} onclick="document.title = id" />`,
  );
  const { call, ref, page } = await open(
    `<svg width=3100 height=3600 fill=none stroke=black stroke-width=3>${markup.join('')}</svg>`,
  );
  for (const id of Object.keys(shapes)) {
    expect([(await call('click_element', { ref: ref(`"${id}"`) })).status, await page.title()]).toEqual(['ok', id]);
  }
});

test('a button is scrolled into the gap between fixed bars', async () => {
  const { call, page } = await open(`<div style="position:fixed;inset:0 0 auto;height:90px"></div>
    <div style="position:fixed;inset:140px 0 0"></div><div style="height:2000px"></div>
    <button onclick="document.title = 'clicked'">Go</button><div style="height:2000px"></div>`);
  await call('click_element', { ref: 'e1' });
  expect(await page.title()).toBe('clicked');
});

test('a click that the browser withholds from the page is not said to be made', async () => {
  const { call, page } = await open('<button>Go</button>');
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Input.setIgnoreInputEvents', { ignore: true });
  expect((await call('click_element', { ref: 'e1' })).text).toContain('did not reach the page');
});
