import fc from 'fast-check';
import { expect, test } from 'vitest';
import { open } from '../reading/tab.js';
import { serve } from '../support/server.js';

/** Few tags and classes, so that most elements could share a look if nothing singled them out. */
const ITEM = (n: number) => `<div class="a x:y.5" id="i${n}"><span class="b" data-n="n${n}">text  ${n}</span>
  <a class="b" href="#l">link ${n}</a><input type="checkbox"><p class="b"><span>inner ${n}</span></p><button class="x:y.5">go ${n}</button></div>`;
const PAGE = `<style id="rules"></style><main>${[0, 1, 2, 3].map(ITEM).join('')}</main>`;

/** Keeps one item under the pointer, even when a `:hover` rule moves the items between two readings. */
const POINTER_PAD = '<i style="position: fixed; inset: 0; z-index: 1"></i>';

const declaration = fc.constantFrom(
  ...`display: none|display: flex|display: inline|display: var(--d)|--d: none|--d: block|visibility: hidden|
    visibility: visible|opacity: 0|cursor: pointer|font-size: 0|font: 0/0 a|white-space: pre|float: left|all: initial|
    text-decoration: line-through|position: absolute; left: -9999px|height: 0; overflow: hidden|content-visibility: hidden|
    container-type: inline-size; width: 50px`.split(/\|\s*/),
);
const selector = fc.constantFrom(
  ...`.b|.a > span|.c|.c .b|#i1|#i2 .b|.a:nth-child(2n)|.a:first-child span|.a + .a p|:checked ~ p|.a:has(:checked)|
    .a:hover .b|:focus + *|.a:focus-within span|[data-on]|[data-on] .b|.a:not(.c) > a|:is(#i3, .c) button|p:empty|
    .none:hover, #i1 .b, .a:last-child .b|.a:not(.none):nth-child(3) span|.x\\:y\\.5:nth-child(odd)|[data-n="n1"], [title=".z,("]`.split(
    /\|\s*/,
  ),
);
const rule = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(selector, declaration).map(([where, what]) => `${where} { ${what} }`) },
  fc.tuple(selector, declaration).map(([where, what]) => `main { ${where} { ${what} } }`),
  fc.tuple(selector, declaration).map(([where, what]) => `${where} { @media (min-width: 1px) { ${what} } }`),
  fc.tuple(selector, declaration).map(([where, what]) => `@layer x { @supports (top: 0) { ${where} { ${what} } } }`),
  declaration.map((what) => `@container (max-width: 60px) { span { ${what} } }`),
  declaration.map((what) => `@scope (#i1) { span { ${what} } }`),
  selector.map((where) => `${where}::before { content: "new " attr(data-n) }`),
  selector.map((where) => `${where}::after { content: " more" }`),
);
const edit = fc.oneof(
  declaration.map((what) => `element.style.cssText = '${what}'`),
  fc.constantFrom(
    `element.classList.toggle('c')`,
    `element.toggleAttribute('data-on')`,
    `element.toggleAttribute('hidden')`,
    `element.removeAttribute('href')`,
    `element.toggleAttribute('disabled')`,
    `element.toggleAttribute('onclick')`,
    `element.toggleAttribute('popover')`,
    `element.toggleAttribute('contenteditable')`,
    `element.setAttribute('role', 'button')`,
    `element.setAttribute('draggable', 'true')`,
    `element.setAttribute('type', 'hidden')`,
    'element.checked = true',
    `element.value = 'typed'`,
    'element.focus()',
    'element.after(element.cloneNode(true))',
    'element.remove()',
    `element.animate({ visibility: 'hidden' }, { fill: 'forwards' })`,
    `element.matches('div,p,span') && !element.shadowRoot &&
      element.attachShadow({ mode: 'open' }).setHTMLUnsafe('<style>:host { cursor: pointer } ::slotted(span) { display: none }</style><slot></slot>')`,
  ),
);
const scene = fc.record({
  rules: fc.array(rule, { minLength: 1, maxLength: 6 }),
  edits: fc.array(fc.tuple(fc.nat(), edit), { maxLength: 5 }),
  // So many rules make a reading look for those that cannot match.
  idleRules: fc.constantFrom('', Array.from({ length: 60 }, (_, n) => `.idle${n}:hover { display: none }`).join('')),
  hovered: fc.nat(3),
});

test('a reading that shares looks between elements equals one that measures each of them', async () => {
  // Nothing is shared while the page has a sheet that cannot be read, as one from another origin cannot.
  const foreign = await serve({
    '*': (_request, response) => response.writeHead(200, { 'content-type': 'text/css' }).end(),
  });
  const { page, read } = await open('<body></body>');
  const readings = new Set<string>();

  await fc.assert(
    fc.asyncProperty(scene, async ({ rules, edits, idleRules, hovered }) => {
      const changes = edits.map(
        ([index, code]) => `{
          const all = document.querySelectorAll('main *'), element = all[${index} % all.length];
          if (element) { ${code}; }
        }`,
      );
      await page.evaluate(`document.head.replaceChildren();
        document.body.innerHTML = ${JSON.stringify(PAGE)};
        rules.textContent = ${JSON.stringify(idleRules + rules.join('\n'))};
        ${changes.join('')}
        document.getElementById('i${hovered}')?.insertAdjacentHTML('beforeend', '${POINTER_PAD}')`);
      await page.mouse.move(20, 20);
      const shared = await read();
      await page.addStyleTag({ url: foreign.url });
      expect(shared).toBe(await read());
      readings.add(shared.replace(/\[e\d+\]/g, ''));
    }),
    { seed: 5, numRuns: 150 },
  );
  expect(readings.size).toBeGreaterThan(100);
});
