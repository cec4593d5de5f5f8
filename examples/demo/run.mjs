// A script stands in for the model, so no key is needed. It prints each call, then what the model would read.
//
//   npm start                      finds and fixes a bug in a temporary copy of ./app
//   npm start -- localhost:3000    reads a page of yours
//   npm start -- site/index.html   previews a file under the current folder
import { existsSync } from 'node:fs';
import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { BrowserSession, memoryStorage } from 'tabwarden';
import { workspaceTools } from 'tabwarden/workspace';
import { breakAndFixLayout } from './layout.mjs';
import { breakAndFixOtherRoute } from './other-route.mjs';

const [target] = process.argv.slice(2);
const scratch = await mkdtemp(join(tmpdir(), 'tabwarden-demo-'));
const app = join(scratch, 'app');
if (!target) await cp(new URL('app', import.meta.url), app, { recursive: true });
// npm runs a script in the package's folder, and keeps the caller's in INIT_CWD.
const root = target ? (process.env.INIT_CWD ?? '.') : app;

const session = await BrowserSession.launch({
  workspace: { root },
  tools: [workspaceTools({ terminal: false })],
  storage: memoryStorage(),
  confirm({ title }) {
    console.log(`(A host would now ask "${title}" The demo answers yes.)`);
    return { allow: true };
  },
});

try {
  const pageId = await (target ? readOwnPage(target) : fixTheApp());
  const { image } = await call('screenshot_page', { pageId });
  const file = join(scratch, `screenshot.${image.mediaType.split('/')[1]}`);
  await writeFile(file, image.data, 'base64');
  console.log(`\nThe screenshot is in ${file}`);
} catch (error) {
  console.error(`\nThe demo stopped: ${error.message}`);
  process.exitCode = 1;
} finally {
  await session.close();
  await rm(process.exitCode ? scratch : app, { recursive: true, force: true });
}

async function fixTheApp() {
  heading('1. Preview the app, and split the bill between four people');
  const page = await call('open_local_preview', { path: 'index.html' });
  const { pageId } = page;
  mustShow(await splitBill(page), 'app.js:20:');

  heading('2. The error is traced to line 20 of app.js. Fix it; the page reloads, and its refs still work');
  await call('edit_file', { path: 'app.js', oldText: 'bill.lines', newText: 'bill.items' });
  await call('read_page', { pageId });
  mustShow(await splitBill(page), 'Each pays $15.00');

  heading('3. Find the rule behind a colour, and change it. The styles are swapped, and the page keeps its state');
  mustShow(
    await call('inspect_element', { pageId, selector: 'button', css: ['background', '--accent'] }),
    'slategray}',
  );
  await call('edit_file', { path: 'style.css', oldText: 'slategray', newText: 'seagreen' });
  mustShow(await call('read_page', { pageId, query: 'Each pays' }), 'Each pays $15.00');

  heading('4. Break the layout. The next result says so, unasked');
  await breakAndFixLayout({ call, mustShow }, pageId);

  heading('5. Keep the flow, and break another page. That is told too, and verify confirms the fix');
  await breakAndFixOtherRoute({ session, call, mustShow }, pageId);
  return pageId;
}

async function splitBill({ pageId, text }) {
  const refOf = (name) => new RegExp(`"${name}" \\[(\\w+)\\]`).exec(text)?.[1];
  const fields = [
    { ref: refOf('People'), value: '4' },
    { ref: refOf('Tip'), value: '20%' },
  ];
  await call('fill_form', { pageId, fields });
  return call('click_element', { pageId, ref: refOf('Split') });
}

async function readOwnPage(where) {
  const isFile = /^[./\\]/.test(where) || existsSync(resolve(root, where));
  const { pageId } = await (isFile
    ? call('open_local_preview', { path: where })
    : call('open_browser_page', { url: where }));
  return pageId;
}

async function call(tool, input) {
  console.log(`\n> ${tool} ${JSON.stringify(input)}`);
  const result = await session.call(tool, input, { onProgress: (line) => console.log(`(${line})`) });
  console.log(result.text.replace(/^/gm, '  '));
  if (result.status !== 'ok') throw new Error(`${tool} ended as "${result.status}", for the reason above.`);
  return result;
}

function mustShow({ text }, expected) {
  if (!text.includes(expected)) throw new Error(`the last result does not show "${expected}".`);
}

function heading(text) {
  console.log(`\n=== ${text} ===`);
}
