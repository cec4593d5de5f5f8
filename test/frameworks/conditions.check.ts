import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { fromCondaForge } from '../apps/support/install.js';
import { folder } from '../support/folder.js';
import { runExported } from '../support/playwright-runner.js';
import { copyOfProject, sessionIn, writeFiles } from './install.js';

/** What both apps do in the browser. `show` is given the text of the page's status. */
const CLIENT = `
const user = () => document.cookie.match(/user=(\\w+)/)?.[1];
async function load(show) {
  show('Loading notes');
  const response = await fetch('/api/notes').catch(() => undefined);
  if (!response) return show(navigator.onLine ? 'Cannot reach the server' : 'You are offline');
  if (!response.ok) return show('Something went wrong');
  const notes = await response.json();
  show(notes.length > 0 ? 'Latest: ' + notes.at(-1) : 'No notes yet');
}
function signIn(name, show) {
  document.cookie = 'user=' + name;
  setTimeout(() => show('Your session has expired'), 3_600_000);
  show('Welcome ' + name);
}
async function add(text, show) {
  await fetch('/api/notes', { method: 'POST', body: text + ' from ' + user() });
  show('Note added');
}`;

async function react() {
  const root = await copyOfProject('vite-react');
  await writeFiles(root, {
    'src/App.tsx': `import { useState } from 'react';${CLIENT}
      export default function App() {
        const [status, show] = useState('Ready');
        const [text, setText] = useState('');
        return <main><input aria-label="Text" value={text} onChange={(event) => setText(event.target.value)} />
          <button onClick={() => signIn(text, show)}>Sign in</button><button onClick={() => add(text, show)}>Add</button>
          <button onClick={() => load(show)}>Refresh</button><p>{status}</p></main>;
      }`,
    'vite.config.ts': `import react from '@vitejs/plugin-react';
      import { text } from 'node:stream/consumers';
      const notes = ['Welcome note'];
      const api = async (request, response) => {
        if (request.method === 'POST') notes.push(await text(request));
        response.end(JSON.stringify(notes));
      };
      export default { plugins: [react(), { name: 'api', configureServer: (server) => void server.middlewares.use('/api/notes', api) }] };`,
  });
  return root;
}

async function django() {
  const [bin, root] = await Promise.all([fromCondaForge('django=6.0'), folder()]);
  await execa(join(bin, 'python'), ['-m', 'venv', '--system-site-packages', '--without-pip', '.venv'], { cwd: root });
  for (const words of ['-m django startproject mysite .', 'manage.py startapp notes']) {
    await execa('.venv/bin/python', words.split(' '), { cwd: root });
  }
  appendFileSync(join(root, 'mysite/settings.py'), `INSTALLED_APPS += ['notes']\n`);
  await writeFiles(root, {
    'notes/templates/index.html': `<main><input aria-label="Text" id="field"><button onclick="signIn(field.value, show)">Sign in</button>
      <button onclick="add(field.value, show)">Add</button><button onclick="load(show)">Refresh</button><p id="out">Ready</p></main>
      <script>const show = (text) => out.textContent = text;${CLIENT}</script>`,
    'mysite/urls.py': `from django.http import JsonResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
notes = ['Welcome note']
@csrf_exempt
def api(request):
    if request.method == 'POST':
        notes.append(request.body.decode())
    return JsonResponse(notes, safe=False)
urlpatterns = [path('', lambda request: render(request, 'index.html')), path('api/notes', api)]
`,
  });
  return root;
}

test.for([
  ['React', react],
  ['Django', django],
] as const)('on %s, tools alone reach each state, and so does the exported test', async ([, make]) => {
  const session = await sessionIn(await make());
  const tabOf = async (identity: string) => {
    const { pageId, data } = await session.openLocalPreview({ path: '.', identity });
    const click = async (name: string) => (await session.clickElement({ pageId, selector: `text=${name}` })).text;
    const enter = async (text: string, button: string) => {
      await session.typeInPage({ pageId, selector: 'input', text });
      return click(button);
    };
    const set = async (conditions: object) => (await session.setConditions({ pageId, ...conditions })).text;
    return { pageId, url: data.preview.url, click, enter, set };
  };
  const ann = await tabOf('ann');
  await ann.enter('ann', 'Sign in');
  const refreshWith = async (conditions: object) => {
    await ann.set({ reset: true, ...conditions });
    return ann.click('Refresh');
  };
  expect(await refreshWith({ mocks: [{ url: '/api/notes', status: 500 }] })).toContain('Something went wrong');
  expect(await refreshWith({ mocks: [{ url: '/api/notes', body: '[]' }] })).toContain('No notes yet');
  const slow = await refreshWith({ mocks: [{ url: '/api/notes', body: '["Slow note"]', delayMs: 1500 }] });
  expect(slow).toMatch(/Loading notes.*Latest: Slow note/s);
  expect(await refreshWith({ offline: true })).toContain('You are offline');

  const bob = await tabOf('bob');
  await bob.enter('bob', 'Sign in');
  expect(await bob.enter('Milk', 'Add')).toContain('! sent POST /api/notes 200\n');
  expect(await refreshWith({})).toContain('Latest: Milk from bob');
  expect(await ann.set({ advanceMs: 3_500_000 })).not.toContain('expired');
  expect(await ann.set({ advanceMs: 100_000 })).toContain('Your session has expired');

  const { source, gaps } = (await session.exportTest({ pageId: ann.pageId })).data;
  expect(gaps).toBe(0);
  for (const state of ['went wrong', 'No notes yet', 'Slow note', 'offline', 'from bob', 'expired']) {
    expect(source.replaceAll('\\s+', ' ')).toMatch(new RegExp(`expect\\(.*${state}`));
  }
  const withoutMocks = source.replace(/^ +await mock\(.*\n/gm, '');
  expect(await runExported({ source, withoutMocks }, { baseURL: ann.url })).toEqual({
    source: 'passed',
    withoutMocks: expect.stringContaining('went'),
  });
});
