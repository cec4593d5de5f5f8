import { expect, test } from 'vitest';
import type { Route } from '../support/server.js';
import { open } from './tab.js';

const FORM = `<h1>Greeter</h1><label>Name <input id="field"></label><div id="greet">Greet</div><p id="out">Nobody</p>
  <script src="/app.js"></script>`;
const APP = `{
  const later = setTimeout;
  greet.addEventListener('click', () => later(() => { out.textContent = 'Hello, ' + field.value; }, 100));
}`;
const script = (source: string): Route => {
  return (_request, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(source);
};
const sabotaged = (sabotage: string) => ({
  '/': FORM,
  '/app.js': script(`${APP} const broken = () => { throw new Error('sabotaged'); }; ${sabotage}`),
});

const PAGES: Record<string, Record<string, Route>> = {
  'a strict CSP and Trusted Types': {
    '/': (_request, response) => {
      const policy = "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'";
      response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy }).end(FORM);
    },
    '/app.js': script(APP),
  },
  'replaced array methods': sabotaged(`for (const name of Object.getOwnPropertyNames(Array.prototype)) {
    if (name !== 'length' && name !== 'constructor') Array.prototype[name] = broken;
  }
  Array.from = broken;`),
  'replaced JSON': sabotaged('JSON.stringify = JSON.parse = Object.prototype.toJSON = broken;'),
  'replaced timers': sabotaged(
    'setTimeout = setInterval = requestAnimationFrame = queueMicrotask = () => 0; Date.now = () => 0;',
  ),
  'replaced DOM methods': sabotaged(
    'getComputedStyle = Element.prototype.getAttribute = document.querySelectorAll = broken;',
  ),
  'globals that look like those of frameworks': sabotaged('__svelte = null; jQuery = { _data: broken };'),
};

test.each(Object.keys(PAGES))('a page with %s reads and acts as any other', async (kind) => {
  const tab = await open(PAGES[kind]);
  expect(tab.text).toBe('# Greeter\ntextbox "Name" [e]\nclickable "Greet" [e]\nNobody');
  expect((await tab.call('type_in_page', { ref: tab.ref('textbox "Name"'), text: 'Ann' })).status).toBe('ok');
  const { text } = await tab.click('clickable "Greet"');
  expect(text).toContain('Hello, Ann');
  expect(text).not.toMatch(/^!/m);
});

test('fields named after DOM properties do not derail the reading of their form', async () => {
  const names = ['firstChild', 'nextSibling', 'localName', 'getAttribute', 'matches', 'nodeType', 'parentElement'];
  const { text } =
    await open(`<form>${names.map((name) => `<input name="${name}" aria-label="${name}">`).join('')}</form>
    <img name="body"><img name="querySelectorAll"><p>After</p>`);
  expect(text).toBe(`${names.map((name) => `textbox "${name}" [e]`).join('\n')}\nAfter`);
});
