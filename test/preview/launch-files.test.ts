import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readLaunchJson, readProcfile } from '../../src/preview/dev/launch-files.js';
import { mayOpenPort, parallelParts } from '../../src/preview/dev/parallel-parts.js';
import { folder } from '../support/folder.js';
import { managerOn } from './support.js';

const CLEAN =
  '{\n"configurations": [{ "name": "web", "runtimeExecutable": "npm", "runtimeArgs": ["run", "dev"], "port": 3000, "cwd": "apps/web" }]\n}';

test.each<[string, string | Buffer]>([
  ['clean', CLEAN],
  ['with comments and a trailing comma', CLEAN.replace('\n', '// Servers\n').replace('}]', '}, /* More */],')],
  ['with a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['with no-break spaces', CLEAN.replaceAll(' ', '\u00a0')],
  ['with the port as text', CLEAN.replace('3000', '"3000"')],
  ['with the whole command as its program', CLEAN.replace('"npm", "runtimeArgs": ["run", "dev"]', '"npm run dev"')],
  ['from Windows', CLEAN.replace('"npm"', '"npm.cmd"').replace('apps/web', '.\\\\apps\\\\web')],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the file's own syntax.
  ["with the editor's variable", CLEAN.replace('apps', '${workspaceFolder}/apps')],
])('a launch file %s', async (_name, content) => {
  const root = await folder({ '.claude/launch.json': content });
  expect(await readLaunchJson(root)).toMatchObject([
    { name: 'web', command: 'npm run dev', port: 3000, cwd: join(root, 'apps/web') },
  ]);
});

test('an argument stays one word', async () => {
  const configurations = [{ program: 'my app.js', args: ["it's; rm x", 7] }];
  const [only] = await readLaunchJson(await folder({ '.claude/launch.json': JSON.stringify({ configurations }) }));
  expect(only?.command).toBe(`node 'my app.js' 'it'\\''s; rm x' 7`);
});

test.each([
  ['.claude/launch.json', CLEAN.replace('3000,', '3000'), /not valid JSON: CommaExpected in line 2/],
  ['.claude/launch.json', CLEAN.replace('3000', '"web"'), /configurations\[0\]\.port/],
  ['.claude/launch.json', CLEAN, /No "cwd" .* is a folder/],
  ['Procfile.dev', 'web: a\nbin/rails server', /line 2/],
])('a broken %s is named with its fault', async (file, content, fault) => {
  const { manager } = await managerOn({ [file]: content });
  await expect(manager.open('.')).rejects.toMatchObject({
    code: 'broken_launch_file',
    message: expect.stringMatching(fault),
  });
});

test("a Procfile's command keeps its colons", async () => {
  const processes = await readProcfile(await folder({ 'Procfile.dev': 'css:bin/rails tailwindcss:watch  \n' }));
  expect(processes).toMatchObject([{ name: 'css', command: 'bin/rails tailwindcss:watch' }]);
});

const SCRIPTS = { 'dev:api': 'node api.js', 'dev:web': 'vite', css: 'tailwindcss --watch' };

test.each([
  ['vite 2>&1', ['vite']],
  ['tsc && node api.js & vite', ['node api.js', 'vite']],
  ['concurrently -k -n api,web "npm run dev:api" \'vite --host\' npm:css', ['node api.js', 'vite --host']],
  ['concurrently "npm:dev:*"', ['node api.js', 'vite']],
  ['run-p dev:* css', ['node api.js', 'vite']],
])('the servers of %s', (command, servers) => {
  const parts = parallelParts(command, SCRIPTS).filter(mayOpenPort);
  expect(parts.map((part) => part.replace(' 2>&1', ''))).toEqual(servers);
});

test.each([
  ['Django', { 'manage.py': 'from django.core import management', 'shop/templates/index.html': '' }, 'shop/templates'],
  ['Flask', { 'app.py': 'app = Flask(__name__)', 'templates/index.html': '' }, 'templates/index.html'],
  ['Flask', { 'flaskr/__init__.py': 'def create_app():\n    app = Flask(__name__)' }, 'flaskr'],
  ['FastAPI', { 'requirements.txt': '', 'app/main.py': 'api = FastAPI()', 'app/__init__.py': '' }, '.'],
  ['Rails', { 'bin/rails': '', 'config.ru': '', 'app/views/a.html': '' }, 'app/views/a.html'],
  ['Laravel', { artisan: '', 'vite.config.js': '', 'package.json': '{ "scripts": { "dev": "vite" } }' }, '.'],
  ['Hugo', { 'config.toml': 'baseURL = "/"', 'layouts/index.html': '' }, 'layouts'],
  ['PHP', { 'public/index.php': '' }, '.'],
])('%s is recognised, and a template of it never opens as a file', async (_name, files, path) => {
  const { manager } = await managerOn(files, { trusted: false });
  await expect(manager.open(path)).rejects.toMatchObject({ code: 'untrusted_workspace' });
});

test("a report in a back end's project is static, and no template is suggested", async () => {
  const files = { 'api/app.py': 'app = Flask(__name__)', 'api/htmlcov/index.html': '', 'go/templates/index.html': '' };
  const { manager } = await managerOn(files);
  expect(await manager.open('api/htmlcov')).toMatchObject({ kind: 'static' });
  await expect(manager.open('.')).rejects.toMatchObject({ content: 'open_local_preview {"path":"api"}' });
});
