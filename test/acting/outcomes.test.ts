import { describe, expect, test } from 'vitest';
import { open } from '../support/session.js';
import { casePage } from './cases.js';

describe('a part of an editor', () => {
  const editor = (html: string, more = '') => open(`<div id=ed contenteditable ${more}>${html}</div>`);

  test.each([
    ['a paragraph', '<h2>A</h2><p id=it>Old</p><p>C</p>'],
    ['a paragraph in indented markup', '<h2>A</h2>\n  <p id=it>\n  Old\n  </p>\n  <p>C</p>'],
    ['an empty paragraph', '<h2>A</h2><p id=it><br></p><p>C</p>'],
    ['a cell', '<table><tr><td>A<td id=it>Old<td>C</table>'],
    ['an empty cell', '<table border=1><tr><td>A<td id=it><p><br></p><td>C</table>'],
    ['a nested editor', '<p>A</p><figure contenteditable=false><p id=it contenteditable>Old</p></figure><p>C</p>'],
    ['a bold word', '<p>A <b id=it>Old</b> C</p>'],
    ['a link', '<p>A <a id=it href=/x>Old</a> C</p>'],
  ])('%s is replaced alone', async (_name, html) => {
    const { call, page } = await editor(html);
    expect(await call('type_in_page', { selector: '#it', text: 'New' })).toMatchObject({ status: 'ok' });
    expect((await page.innerText('#ed')).split(/\s+/)).toEqual(['A', 'New', 'C']);
  });

  test('is replaced alone after a click, and by fill_form', async () => {
    const { call, page } = await open(casePage('paragraph-wipes-editor'));
    await call('click_element', { selector: '#two' });
    await call('type_in_page', { selector: '#two', text: 'Pears are late.' });
    await call('fill_form', {
      fields: [
        { selector: 'h2', value: 'Garden' },
        { selector: 'p >> nth=2', value: '' },
      ],
    });
    expect(await page.locator('#ed > *').allTextContents()).toEqual([
      'Garden',
      'Apples are ripe.',
      'Pears are late.',
      '',
    ]);
  });

  test('gets no text if the editor widens the selection', async () => {
    const { call, page } = await open(`<div id=ed contenteditable><p>A</p><p id=it>Old</p></div>
      <script>document.onselectionchange = () => getSelection().anchorNode === ed || getSelection().selectAllChildren(ed)</script>`);
    expect((await call('type_in_page', { selector: '#it', text: 'New' })).code).toBe('not_editable');
    expect(await page.textContent('#ed')).toBe('AOld');
  });

  test('is put back if the editor overwrites more', async () => {
    const { call, page } = await editor(
      '<p>A</p><p id=it>Old</p>',
      'onbeforeinput="event.data && getSelection().selectAllChildren(this)"',
    );
    expect(await call('type_in_page', { selector: '#it', text: 'New' })).toMatchObject({
      code: 'value_rejected',
      text: expect.stringContaining('the edit was undone'),
    });
    expect(await page.textContent('#ed')).toBe('AOld');
  });
});

describe('select', () => {
  test.each([
    ['<input id=f value="ripe or unripe">', 'ripe', 'green or unripe'],
    ['<input id=f type=email value="ann@ripe.example">', 'ripe', 'ann@green.example'],
    ['<textarea id=f>one (ripe)\ntwo</textarea>', '(ripe)', 'one green\ntwo'],
    ['<input id=f value="a ripe one" onkeydown=";">', 'ripe', 'a green one'],
  ])('replaces words in %s', async (html, select, value) => {
    const { call, page } = await open(html);
    expect(await call('type_in_page', { selector: '#f', select, text: 'green' })).toMatchObject({ status: 'ok' });
    expect(await page.inputValue('#f')).toBe(value);
  });

  test('alone, it leaves words selected for a toolbar, across marks and in plain text too', async () => {
    const { call, page } = await open(`<button onclick="document.execCommand('italic')">Italic</button>
      <div id=ed contenteditable>Very&nbsp;<b>ripe</b> pears</div><p>Read this aloud</p>`);
    await call('type_in_page', { selector: '#ed', select: 'Very ripe' });
    await call('click_element', { selector: 'button' });
    expect(await page.innerHTML('#ed')).toBe('<i>Very&nbsp;<b>ripe</b></i> pears');
    await call('type_in_page', { selector: 'p', select: 'this' });
    expect(await page.evaluate('String(getSelection())')).toBe('this');
  });

  test('changes nothing when the words are missing or repeated, and cannot probe a password', async () => {
    const { call, page } = await open(
      '<input id=f value="a b a"><input id=p type=password value=dummy-horse><select><option>a</select>',
    );
    const codeOf = async (selector: string, select: string) =>
      (await call('type_in_page', { selector, select, key: 'Enter' })).code;
    expect(await codeOf('#f', 'c')).toBe('not_found');
    expect(await codeOf('#f', 'a')).toBe('ambiguous_selector');
    expect([await codeOf('#p', 'dummy'), await codeOf('#p', 'other')]).toEqual(['protected_field', 'protected_field']);
    expect(await codeOf('select', 'a')).toBe('not_editable');
    expect(await page.inputValue('#f')).toBe('a b a');
  });
});

describe('an ambiguous choice', () => {
  test('is refused with its groups, and made by group or by value', async () => {
    const { call, page } = await open(casePage('same-label-options'));
    const choose = (text: string) => call('type_in_page', { selector: '#s', text });
    expect(await choose('Portland')).toMatchObject({
      status: 'failed',
      text: expect.stringMatching(/2 options[\s\S]*"Maine > Portland".*"Oregon > Portland"/),
    });
    expect(await page.inputValue('#s')).toBe('Choose');
    await choose('Oregon > Portland');
    expect(await page.inputValue('#s')).toBe('or-p');
    await choose('me-p');
    expect(await page.inputValue('#s')).toBe('me-p');
  });

  test('includes letter case and one of several, but not an option that is listed twice', async () => {
    const { call } = await open(
      `<select id=a multiple><option>US<option>Us<option>Peru<option value=p>Chad<option value=p>Chad</select>`,
    );
    const statusOf = async (text: string) => (await call('type_in_page', { selector: '#a', text })).status;
    expect([await statusOf('us'), await statusOf('Peru, us'), await statusOf('Us'), await statusOf('Chad')]).toEqual([
      'failed',
      'failed',
      'ok',
      'ok',
    ]);
  });

  test('is refused in a list that the page draws', async () => {
    const group = (name: string) =>
      `<div role=group aria-label=${name}><div role=option id=${name}>Portland</div></div>`;
    const { call, page } =
      await open(`<div role=combobox tabindex=0 aria-expanded=false id=box onclick="show(true)">Choose</div>
      <div role=listbox id=list hidden onclick="document.title = event.target.id; box.textContent = 'Portland'; show(false)">${group('Maine')}${group('Oregon')}</div>
      <script>function show(is) { box.ariaExpanded = is; list.hidden = !is }</script>`);
    expect((await call('type_in_page', { selector: '#box', text: 'Portland' })).text).toContain(
      '"Maine > Portland", "Oregon > Portland"',
    );
    expect((await call('type_in_page', { selector: '#box', text: 'Oregon > Portland' })).status).toBe('ok');
    expect(await page.title()).toBe('Oregon');
  });
});

describe('keys', () => {
  test('bring suggestions that wait for a printable key', async () => {
    const { call } = await open(casePage('keydown-suggestions'));
    expect((await call('type_in_page', { selector: '#i', text: 'Ox' })).text).toContain('Oxford');
  });

  test.each([
    ['the document', `document.addEventListener('keydown', note)`],
    ['the window', 'onkeypress = note'],
    ['a form', `f.form.addEventListener('keyup', note)`],
  ])('reach a listener on %s, each once', async (_name, listen) => {
    const { call, page } = await open(
      `<form><input id=f value=old></form><script>var keys = ''; const note = ({ key }) => { keys += key }; ${listen}</script>`,
    );
    await call('fill_form', { fields: [{ selector: '#f', value: 'Añ 1' }] });
    expect(await page.evaluate('[keys, f.value]')).toEqual(['Añ 1', 'Añ 1']);
  });

  test('that the page refuses are not forced in', async () => {
    const { call, page } = await open(`<input onkeypress="return /\\d/.test(event.key)">`);
    expect((await call('type_in_page', { selector: 'input', text: 'a1' })).code).toBe('value_rejected');
    expect(await page.inputValue('input')).toBe('1');
  });

  test('stop when the field loses the focus, so that none is taken for a shortcut', async () => {
    const { call, page } = await open(
      `<input oninput="blur()"><script>onkeydown = ({ target, key }) => { if (target === document.body) document.title += key }</script>`,
    );
    expect((await call('type_in_page', { selector: 'input', text: 'abc' })).code).toBe('value_rejected');
    expect(await page.title()).toBe('');
  });

  test('end the text in a rich editor, where a mention needs them', async () => {
    const { call } = await open(
      `<div contenteditable onkeydown="if (event.key === '@') people.hidden = false"></div><p id=people hidden>Ann Lee`,
    );
    expect((await call('type_in_page', { selector: 'div', text: 'Thanks, @an' })).text).toContain('Ann Lee');
  });
});

describe('the pointer', () => {
  test.each([
    ['with its button', ''],
    [
      'while it is hovered too',
      'a.onmouseleave = tip.onmouseleave = () => setTimeout(() => { tip.hidden = !document.querySelector("#a:hover, #tip:hover") }, 300)',
    ],
    [
      'with the focus',
      'a.onmouseleave = null; a.setAttribute("aria-describedby", "tip"); a.onblur = () => { tip.hidden = true }',
    ],
  ])('leaves a tooltip that stays %s', async (_name, script) => {
    const { call, page } = await open(`${casePage('own-tooltip')}<script>${script}</script>`);
    await call('click_element', { selector: '#a' });
    expect(await call('click_element', { selector: '#b' })).toMatchObject({ status: 'ok' });
    expect(await page.evaluate('log')).toEqual(['archive', 'snooze']);
  });

  test('is refused a point outside its target, or on a target that cannot be seen', async () => {
    const { call, page } =
      await open(`<body onclick="document.title = 'hit'"><p id=a style="width:50px">A</p><button>Delete</button>
      <p id=b style="position:absolute;top:0;visibility:hidden">B</p><div style="overflow:clip;height:0"><p id=c>C</p></div>`);
    for (const [selector, y] of [
      ['#a', 40],
      ['#a', -5],
      ['#b', 5],
      ['#c', 5],
    ]) {
      expect((await call('click_element', { selector, x: 5, y })).status, `${selector} ${y}`).not.toBe('ok');
    }
    expect(await page.title()).toBe('');
  });

  test('says that a control is clipped', async () => {
    const { call } = await open(
      `<div style="margin-left:320px;width:300px;overflow:hidden"><p style="translate:-300px"><button>April</button></div>`,
    );
    expect((await call('click_element', { selector: 'button' })).text).toContain('clipped');
  });

  test.each(['transform:rotate(25deg)', 'rotate:180deg', 'transform:scale(-0.5,1.2) skewX(20deg)', 'zoom:1.5'])(
    'reaches into a frame with %s, on it or around it',
    async (style) => {
      const frame = `srcdoc="<body style='margin:40px'><button onclick='parent.hits++'>In</button>"`;
      const { call, page, ref } =
        await open(`<script>hits = 0</script><iframe style="margin:60px;${style}" ${frame}></iframe>
        <div style="width:400px;margin:60px;${style}"><iframe ${frame}></iframe></div>`);
      for (const nth of [0, 1]) await call('click_element', { ref: ref('button "In"', nth) });
      expect(await page.evaluate('hits')).toBe(2);
    },
  );

  test('gives way to a screen reader for a control of one pixel, but not under a modal', async () => {
    const { call, page } = await open(`${casePage('one-pixel-button')}<dialog id=d>Wait</dialog>`);
    await page.evaluate('d.showModal()');
    expect((await call('click_element', { selector: '[role=button]' })).status).toBe('failed');
    await page.evaluate('d.close()');
    expect((await call('click_element', { selector: '[role=button]' })).text).toContain('as by a screen reader');
    expect(await page.evaluate('hit')).toBe(true);
  });

  test('says when a button moved away between the press and the release', async () => {
    const { call, page } = await open(`<input autofocus onblur="hint.hidden = false"><p id=hint hidden>Too short</p>
      <div><button onclick="document.title = 'saved'">Save</button></div>`);
    await page.focus('input');
    expect(await call('click_element', { selector: 'button' })).toMatchObject({
      status: 'failed',
      text: expect.stringContaining('got no click'),
    });
    expect((await call('click_element', { selector: 'button' })).status).toBe('ok');
    expect(await page.title()).toBe('saved');
  });
});

describe('on a phone', () => {
  const phone = async (html: string) => {
    const opened = await open(html);
    await opened.call('navigate_page', { type: 'reload', device: 'phone' });
    return opened;
  };

  test('a click is a tap, on an element or at a point, and a mouse is back on the desktop', async () => {
    const { call, page } = await phone(`${casePage('phone-tap')}<script>log = [];
      for (const type of ['touchend', 'click', 'dblclick']) addEventListener(type, (event) => log.push(event.pointerType ?? type))</script>`);
    expect((await call('click_element', { selector: '#m' })).text).toContain('Menu open');
    await call('click_element', { selector: '#m' });
    await call('click_element', { x: 200, y: 200 });
    await call('navigate_page', { device: 'desktop' });
    await call('click_element', { selector: '#m' });
    expect(await page.evaluate('log')).toEqual([
      'touchend',
      'touch',
      'touchend',
      'touch',
      'touchend',
      'touch',
      'mouse',
    ]);
  });

  test('a drag is made by a finger', async () => {
    const { call } = await phone(
      `<p id=a style="touch-action:none" ontouchmove="moved = true" ontouchend="if (moved) b.after(this)">A<p id=b>B`,
    );
    expect((await call('drag_element', { fromSelector: '#a', toSelector: '#b' })).status).toBe('ok');
    expect((await call('read_page', { full: true })).text).toMatch(/B.*\n.*A/);
  });
});

describe('a drag', () => {
  test('between two ends that fit in a pane together is made with both in view', async () => {
    const { call } = await open(casePage('drag-needs-scroll'));
    expect((await call('drag_element', { fromSelector: 'text=Move C', toSelector: 'text=Move A' })).text).toContain(
      'Order: C A B',
    );
  });

  test.each([
    ['plain text', '<p id=a>A<p id=b>B'],
    ['no drop target', '<p id=a draggable=true>A<p id=b>B'],
    [
      'an item that springs back, with words for screen readers',
      `<p id=a onpointerdown="style.translate = '9px'">A<p id=b onpointerup="a.style.translate = ''; said.textContent = 'Dropped'">B<p id=said aria-live=assertive style="position:fixed;width:1px;height:1px;overflow:hidden">`,
    ],
  ])('that nothing took fails: %s', async (_name, html) => {
    const { call } = await open(html);
    expect((await call('drag_element', { fromSelector: '#a', toSelector: '#b' })).code).toBe('drag_not_taken');
  });

  test('says what it could not check, and when only something else changed', async () => {
    const { call } = await open(`<canvas></canvas><p id=a>A<p id=b onpointerup="textContent = 'Linked'">B`);
    expect((await call('drag_element', { fromX: 20, fromY: 20, toX: 90, toY: 90 })).text).toContain('not checked');
    expect((await call('drag_element', { fromSelector: '#a', toSelector: '#b' })).text).toMatch(
      /^Dragged[\s\S]*did not move/,
    );
  });
});

describe('a cell', () => {
  const grid = (event: string) =>
    open(`<table><tr><td id=a>1<td id=b>2</table><input id=other><script>for (const cell of [a, b]) cell.on${event} = () => {
      if (cell.firstElementChild) return; const input = Object.assign(document.createElement('input'), { value: cell.textContent });
      cell.replaceChildren(input); input.focus();
      input.onblur = () => setTimeout(() => { cell.textContent = Math.min(input.value, 50) }); input.onkeydown = ({ key }) => key === 'Enter' && input.blur() || true }</script>`);

  test.each(['click', 'dblclick'])('that edits on a %s takes text', async (event) => {
    const { call, page } = await grid(event);
    expect((await call('type_in_page', { selector: '#a', text: '7', submit: true })).status).toBe('ok');
    expect(await page.textContent('#a')).toBe('7');
    const { text } = await call('fill_form', {
      fields: [
        { selector: '#a', value: '8' },
        { selector: '#b', value: '99' },
      ],
    });
    expect(text).toContain('holds "50"');
    expect(await page.locator('td').allTextContents()).toEqual(['8', '50']);
  });

  test('drawn with a div takes text, and a button drawn with one is not pressed', async () => {
    const { call, page } = await open(`<div style="display:flex;gap:9px"><div>Food</div>
      <div id=a onclick="if (!firstElementChild) { innerHTML = '<input value=0>'; firstChild.focus() }">0.00</div>
      <div id=b style="cursor:pointer" onclick="document.title = 'deleted'">Delete</div></div>`);
    expect((await call('type_in_page', { selector: '#b', text: '7' })).code).toBe('not_editable');
    expect((await call('type_in_page', { selector: '#a', text: '7.50' })).status).toBe('ok');
    expect([await page.inputValue('input'), await page.title()]).toEqual(['7.50', '']);
  });

  test('that opens no field of its own takes none', async () => {
    const { call, page } = await open(`<table><tr><td onclick="other.focus()">1</table><p><input id=other>`);
    expect((await call('type_in_page', { selector: 'td', text: '7' })).text).toContain('no field opened');
    expect(await page.inputValue('#other')).toBe('');
  });
});

test('a field that is gone before it can be read back is said to be unchecked', async () => {
  const { call } = await open('<input oninput="this.remove()">');
  expect((await call('type_in_page', { selector: 'input', text: 'a' })).text).toContain('not checked');
});

test('a button in a declared closed shadow root is clicked', async () => {
  const { call, ref, page } = await open(
    casePage('declared-closed-root').replace('<button', '<button onclick="document.title = 1"'),
  );
  await call('click_element', { ref: ref('button "Inner"') });
  expect(await page.title()).toBe('1');
});

test('fill_form goes on by selector through a form that is drawn anew after each choice', async () => {
  const { call, page } = await open(`<form id=f></form><script>var state = { size: 'S', colour: 'Red', note: '' };
    const select = (name, labels) => '<label>' + name + ' <select name=' + name + '>' + labels.map((label) => '<option' + (state[name] === label ? ' selected>' : '>') + label).join('') + '</select></label>';
    const draw = () => { f.innerHTML = '<ul><li>' + JSON.stringify(state) + select('size', ['S', 'M']) + select('colour', state.size === 'S' ? ['Red'] : ['Red', 'Blue'])
      + '</ul><input name=note value="' + state.note + '">' };
    f.onchange = ({ target }) => { state[target.name] = target.value; setTimeout(draw) }; draw()</script>`);
  const fields = Object.entries({ size: 'M', colour: 'Blue', note: 'Hi' }).map(([name, value]) => ({
    selector: `[name=${name}]`,
    value,
  }));
  expect(await call('fill_form', { fields })).toMatchObject({ status: 'ok' });
  expect(await page.evaluate('state')).toEqual({ size: 'M', colour: 'Blue', note: 'Hi' });
});

test('a code that is longer than its row of boxes is not said to be kept', async () => {
  const { call } = await open(casePage('export-code-boxes'));
  expect((await call('type_in_page', { selector: 'input >> nth=0', text: '493027' })).code).toBe('value_rejected');
});

test('keys go on in a field that the page draws anew after each', async () => {
  const { call, page } =
    await open(`<p id=box></p><script>const draw = (value) => { box.innerHTML = '<input name=q onkeydown=; oninput=draw(value) value="' + value + '">';
    setTimeout(() => { box.firstChild.focus(); box.firstChild.setSelectionRange(9, 9) }, 30) }; draw('')</script>`);
  expect((await call('type_in_page', { selector: 'input', text: 'pear' })).status).toBe('ok');
  expect(await page.inputValue('input')).toBe('pear');
});

test('an input with no role, whose list opens with the focus, takes several choices', async () => {
  const { call, page } =
    await open(`<div><p><span id=chips></span><input autocomplete=off onfocus="options.hidden = false" onblur="options.hidden = true"></p>
    <ul id=options role=listbox hidden onmousedown="chips.append(new Text(event.target.textContent)); return false"><li role=option>Fig<li role=option>Pear<li role=option>Plum</ul></div>`);
  expect((await call('fill_form', { fields: [{ selector: 'input', value: 'Fig, Plum' }] })).status).toBe('ok');
  expect([await page.textContent('#chips'), await page.isHidden('ul')]).toEqual(['FigPlum', true]);
});
