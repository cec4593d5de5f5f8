import { describe, expect, test } from 'vitest';
import { open, refOf } from '../support/session.js';

/** A form that is built anew after each choice, with a summary above its fields. */
const FORM = `<h1>Order</h1><div id=app></div><script>
  const state = { size: 'S', colour: 'Red', gift: false };
  const select = (name, options) => '<label>' + name + ' <select name=' + name + '>' +
    options.map((option) => '<option' + (state[name] === option ? ' selected>' : '>') + option).join('') + '</select></label>';
  const draw = () => (app.innerHTML = '<p>Chosen: ' + Object.values(state).join(' ') + '</p>' +
    select('size', ['S', 'L']) + select('colour', state.size === 'L' ? ['Red', 'Blue'] : ['Red']) +
    '<label><input type=checkbox name=gift' + (state.gift ? ' checked' : '') + '> Gift</label>' +
    '<p><button onclick="document.title = Object.values(state)">Save</button>');
  app.onchange = ({ target }) => { state[target.name] = target.type === 'checkbox' ? target.checked : target.value; draw() };
  draw();</script>`;

const rows = (row: string) => `<div id=app></div><script>var names = ['Ann', 'Bob', 'Cy'];
  const draw = () => (app.innerHTML = names.map((name, at) => '${row}'.replace('NAME', name).replace('AT', at)).join(''));
  const drop = (at) => { names.splice(at, 1); draw() }; draw()</script>`;
const DELETE = '<button onclick="drop(AT)">Delete</button>';

describe('after a redraw', () => {
  test('steps by ref go on through a form', async () => {
    const { call, ref, page } = await open(FORM);
    const result = await call('run_steps', {
      steps: [
        { tool: 'type_in_page', args: { ref: ref('combobox "size"'), text: 'L' } },
        { tool: 'type_in_page', args: { ref: ref('combobox "colour"'), text: 'Blue' } },
        { tool: 'click_element', args: { ref: ref('checkbox "Gift"') } },
        { tool: 'click_element', args: { ref: ref('button "Save"') } },
      ],
    });
    expect(result.status, result.text).toBe('ok');
    expect(await page.title()).toBe('L,Blue,true');
  });

  test('the diff has only what changed', async () => {
    const { call, ref } = await open(`${FORM}<p>${'Small print. '.repeat(30)}</p>`);
    const { text } = await call('click_element', { ref: ref('checkbox "Gift"') });
    expect(text).toContain(`+ checkbox "Gift" [${ref('checkbox "Gift"')}] checked`);
    expect(text).not.toMatch(/^[-+] .*(?:combobox|Save)/m);
  });

  test.each([
    ['list items', `<li>NAME ${DELETE}</li>`],
    ['cards', `<div><p>NAME</p><p>Active</p>${DELETE}</div>`],
    ['cards that end in their name', `<div>${DELETE}<p>NAME</p></div>`],
  ])('a ref follows its own row among %s', async (_name, row) => {
    const { call, ref, page } = await open(rows(row));
    await call('click_element', { ref: ref('button "Delete"', 0) });
    expect((await call('click_element', { ref: ref('button "Delete"', 0) })).code).toBe('stale_ref');
    expect((await call('click_element', { ref: ref('button "Delete"', 2) })).status).toBe('ok');
    expect(await page.evaluate('names')).toEqual(['Bob']);
  });

  test.each([
    ['before', `<p>NAME</p>${DELETE}`],
    ['after', `${DELETE}<p>NAME</p>`],
  ])('rows with no box, named %s their button, never pass a ref on', async (_name, row) => {
    const { call, ref, page } = await open(rows(row));
    await page.evaluate("names = ['Ann', 'Eve', 'Bob']; draw()");
    expect((await call('click_element', { ref: ref('button "Delete"', 1) })).code).toBe('stale_ref');
  });

  test('the same form for the next record does not take the refs of the last', async () => {
    const { call, ref } = await open(`<div id=app></div><script>const draw = (name) => (app.innerHTML = '<p>' + name +
      '</p><input type=checkbox aria-label=Done><button onclick="draw(1)">Next</button><button>Delete</button>'); draw('Ann')</script>`);
    await call('click_element', { ref: ref('checkbox "Done"') });
    await call('click_element', { ref: ref('button "Next"') });
    expect((await call('click_element', { ref: ref('button "Delete"') })).code).toBe('stale_ref');
  });

  test("a search's only result does not take the ref of the last one", async () => {
    const { call, ref } = await open(`<div id=app></div><script>
      const draw = (name) => (app.innerHTML = '<select aria-label=Who onchange=draw(value)><option>' + name + '<option>Bob</select>' +
        '<div><p>Account of ' + name + '</p><button>Delete</button></div>'); draw('Ann')</script>`);
    await call('type_in_page', { ref: ref('combobox "Who"'), text: 'Bob' });
    expect((await call('click_element', { ref: ref('button "Delete"') })).code).toBe('stale_ref');
  });
});

describe('in a new document', () => {
  const order = (number: number) => `<header><button onclick="document.title = 'menu'">Menu</button></header>
    <div><a href="/1">First</a> <a href="/2">Second</a> <a href="?print=${number}">Print</a></div>
    <main><button onclick="document.title = 'deleted'">Delete</button><p>Order ${number}</p></main>`;
  const site = { '/': order(0), '/1': order(1), '/2': order(2) };

  test("the site's links and its header keep their refs, and what belongs to the page does not", async () => {
    const { call, ref, page } = await open(site);
    await call('click_element', { ref: ref('link "First"') });
    await call('click_element', { ref: ref('link "Second"') });
    expect(page.url()).toMatch(/\/2$/);
    expect((await call('click_element', { ref: ref('button "Delete"') })).code).toBe('stale_ref');
    expect((await call('click_element', { ref: ref('link "Print"') })).code).toBe('stale_ref');
    await call('click_element', { ref: ref('button "Menu"') });
    expect(await page.title()).toBe('menu');
  });

  test('after a form is sent, a passage that is the same keeps its refs, and the next record does not', async () => {
    const tools = [...'ABCDEFGHIJKLMN'].map((name) => `<button>Tool ${name}</button>`).join('');
    const names = ['Ann', 'Bob'];
    const { call, ref } = await open({
      '/': (request, response) => {
        if (request.method === 'POST') return response.writeHead(303, { location: '/' }).end(void names.shift());
        const html = `<h1>Queue</h1><p>${names[0]}</p><form method=post><button>Approve</button></form><p>Sent by ${names[0]}</p>${tools}`;
        return response.writeHead(200, { 'content-type': 'text/html' }).end(html);
      },
    });
    expect((await call('click_element', { ref: ref('button "Approve"') })).text).not.toContain('Tool G');
    expect((await call('click_element', { ref: ref('button "Approve"') })).code).toBe('stale_ref');
    expect((await call('click_element', { ref: ref('button "Tool G"') })).status).toBe('ok');
    expect(names).toEqual(['Bob']);
  });

  test('of another origin, no ref is kept', async () => {
    const { call, ref, server } = await open(site);
    await call('navigate_page', { url: `http://localhost:${server.port}/` });
    expect((await call('click_element', { ref: ref('button "Menu"') })).code).toBe('stale_ref');
  });

  test('after a reload that nobody has read, a ref works if its page is the same', async () => {
    const { call, ref, page } = await open(site);
    await page.reload();
    await call('click_element', { ref: ref('button "Delete"') });
    expect(await page.title()).toBe('deleted');
  });

  test('after a reload with other words, a ref works once the change has been shown', async () => {
    const routes = { '/': `<h1>Hello</h1><button onclick="document.title = 'sent'">Send</button>` };
    const { call, ref, page } = await open(routes);
    routes['/'] = routes['/'].replace('Hello', 'Goodbye');
    await page.reload();
    const refused = await call('click_element', { ref: ref('button "Send"') });
    expect(refused).toMatchObject({ code: 'stale_ref', text: expect.stringContaining('Goodbye') });
    expect(refOf((await call('read_page', { full: true })).text, 'button "Send"')).toBe(ref('button "Send"'));
    await call('click_element', { ref: ref('button "Send"') });
    expect(await page.title()).toBe('sent');
  });
});
