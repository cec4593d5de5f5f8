import fc from 'fast-check';
import { expect, test } from 'vitest';
import { open, pageText } from './tab.js';

const CSS = `
  .gone, .shut > *, .before + *, .parent:has(.gone) p, [data-off] { display: none }
  .odd > :nth-child(odd), :checked ~ ul, .calm:focus-within p, .keen:hover > *, :target > b, .bare:has(:empty) li { visibility: hidden }
  .said::before { content: "Note " } .said:last-child::after { content: attr(title) }
  .struck { text-decoration: line-through } .hand { cursor: pointer } .faint { opacity: 0 } .pre { white-space: pre }
  .row { display: flex } .row > .hand:first-child { order: 1 } .back { display: flex; flex-direction: column-reverse }
  .tip > * { display: none } .tip:hover > * { display: block } .wide:first-child span { margin-left: 9px }
  .clip { overflow: hidden; height: var(--height, auto) } .box { overflow: auto; max-height: 60px }
  .low:first-child > .clip { height: 0 } .flat { --height: 0px } .out { position: absolute; left: -9999px }
  .marks:nth-child(2) li { list-style: none } .query { container-type: inline-size } .slim:last-child { width: 90px }
  @container (width < 100px) { p { display: none } } @media (width < 500px) { em { display: none } }`;
const CLASSES = [...new Set(CSS.match(/(?<=\.)[a-z]+/g))];

const PARTS = [
  '<p>Words with <b>bold</b><span>joined</span> and <em>more</em> <a href="/a">a link</a></p>',
  '<section aria-label="Part"><h2>Title</h2><p>Text</p><button>Save</button></section>',
  '<ol><li>One</li><li><p>Two</p></li><li>Six <a href="/b">next</a></li></ol>',
  '<div><input type="checkbox" aria-label="Hide"><ul><li>Tea</li><li>Milk</li></ul></div>',
  '<table><tr><td>1<td>Ann<td><button>Refund</button><tr><td>2<td>Bob<td><button>Refund</button></table>',
  '<div><div class="clip"><p>Folded</p></div><pre class="box">a\nb\nc</pre></div>',
  '<details><summary>More</summary><div><p>Inside</p></div></details>',
  `<p style="height: 20px">${'A long text, with half a character: \ud83d. '.repeat(40)}</p>`,
  '<div popover><p>Popped</p></div>',
  '<div><x-card><p>Slotted</p></x-card><p id="name">Named</p><button aria-labelledby="name">x</button></div>',
  '<div><p><button id="go">Go</button></p><input aria-label="Find" value="lamp"><div role="button">Act</div></div>',
];

/** Each is the body of a function of two elements, a class, and a part's markup. */
const CHANGES = [
  'one.classList.toggle(name)',
  'one.classList.toggle(name)',
  'one.classList.toggle(name); one.parentElement.classList.toggle(name)',
  'document.body.classList.toggle(name)',
  'one.insertAdjacentHTML("afterend", part)',
  'one.insertAdjacentHTML("afterbegin", part)',
  'one.remove()',
  'one.contains(other) || other.append(one)',
  'one.append(name)',
  'one.firstChild instanceof Text && (one.firstChild.data = name)',
  'one.replaceWith(one.cloneNode(true))',
  'window.away?.classList.toggle(name); window.away && other.after(away); (window.away = one).remove()',
  'one.toggleAttribute("data-off")',
  'one.toggleAttribute("inert")',
  'one.title = name',
  'one.id = ["go", "name", "here"][name.length % 3]',
  'one.rowSpan = 2',
  'one.insertAdjacentHTML("afterend", "<label for=go>Label</label>")',
  'one.addEventListener("click", () => {})',
  'one.ondrop = one.onclick = () => {}',
  'try { one.attachShadow({ mode: name.length % 2 ? "open" : "closed" }).innerHTML = "Shadow <slot>" } catch {}',
  'for (const box of document.querySelectorAll("[type=checkbox]")) box.checked = !box.checked',
  'for (const field of document.querySelectorAll("[value]")) field.value = name',
  'document.querySelector("[popover]")?.togglePopover()',
  'document.querySelector("details")?.toggleAttribute("open")',
  '(one.querySelector("input,button,a") ?? one).focus()',
  'document.querySelector("[value]")?.focus(); document.activeElement.setAttribute("aria-activedescendant", "go")',
  'location.hash = ["go", "name", "here"][name.length % 3]',
  'one.animate({ visibility: "hidden" }, { fill: "forwards" }).finish()',
  'for (const animation of document.getAnimations()) animation.cancel()',
  'document.styleSheets[1].disabled = !document.styleSheets[1].disabled',
  'document.styleSheets[0].insertRule("." + name + " b { display: none }")',
  'document.styleSheets[0].insertRule("." + name + " { font-size: 40px }")',
];

const step = fc.record({
  change: fc.constantFrom(...CHANGES, 'hover', 'hover', 'resize'),
  one: fc.nat(),
  other: fc.nat(),
  name: fc.constantFrom(...CLASSES),
  part: fc.constantFrom(...PARTS),
});

test('a reading that reuses earlier ones is always the same as a fresh walk', { timeout: 300_000 }, async () => {
  const tab = await open(`<style>${CSS}</style><style>h2 { display: none }</style><main></main>`);
  const perform = async ({ change, one, other, name, part }) => {
    if (change === 'resize') return tab.page.setViewportSize({ width: one % 2 ? 400 : 900, height: 700 });
    if (change === 'hover') return tab.page.mouse.move(20 + (other % 80), one % 600);
    return tab.page.evaluate(`{
      const all = document.querySelectorAll('main *');
      const [one, other, name, part] = [all[${one} % all.length], all[${other} % all.length], ...${JSON.stringify([name, part])}];
      if (one) try { ${change} } catch (error) { if (error.name !== 'HierarchyRequestError') throw error }
    } 0`);
  };
  /** A reading by selector walks afresh, and leaves what whole readings have kept as it is. */
  const fresh = () => tab.read({ selector: 'html', full: false });

  const run = async (dressing, batches) => {
    await tab.call('navigate_page', { type: 'reload' });
    await tab.page.evaluate(`document.querySelector('main').innerHTML = ${JSON.stringify(PARTS.join(''))}; 0`);
    for (const each of dressing) await perform({ ...each, change: CHANGES[0] });
    let text = await tab.read();
    for (const batch of batches) {
      for (const each of batch) await perform(each);
      // The hover state follows a change of layout at the next frame.
      await tab.page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
      const { text: result, data } = await tab.call('read_page');
      if ((data as { kind: string }).kind !== 'unchanged') text = pageText(result);
      const after = batch.map(({ change, name }) => `${change} (${name})`).join(' and ');
      expect(text.replace('… the page shows nothing', ''), after).toBe(await fresh());
    }
  };
  const batches = fc.array(fc.array(step, { minLength: 1, maxLength: 2 }), { minLength: 15, maxLength: 15 });
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 14, maxLength: 14 }), batches, run), {
    seed: Number(process.env.TESTS_SEED ?? 1),
    numRuns: Number(process.env.TESTS_RUNS ?? 25),
    endOnFailure: true,
  });
});
