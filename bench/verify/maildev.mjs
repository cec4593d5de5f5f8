import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, fromNpm } from '../support/apps.mjs';

const [MAIN, ITEM] = ['main', 'item'].map((name) => `app/scripts/controllers/${name}.js`);
const [INDEX, VIEW, STYLE, ROUTES] = ['app/index.html', 'app/views/item.html', 'app/styles/style.css', 'lib/routes.js'];
const MAIL = ['Your sign-in code', 'Invoice 17', 'Win a prize'];

/** A single-page app with an Express API and a socket. Writes are answered from the recording. */
export const maildev = {
  name: 'maildev',
  async create({ root, run, write }) {
    const modules = join(await fromNpm('maildev-2@npm:maildev@2.2.1'), '..');
    await run('cp', '--recursive', `${modules}/maildev-2/.`, '.');
    await run('cp', '--recursive', '--link', `${modules}/.`, 'node_modules');
    await mkdir(join(root, 'mail'));
    for (const [at, subject] of MAIL.entries()) {
      const head = `From: Shop <shop@example.test>\nTo: ann@example.test\nDate: ${at + 1} Mar 2024 09:00:00 +0000\nSubject: ${subject}`;
      await write(`mail/mail000${at}.eml`, `${head}\nContent-Type: text/html\n\n<h1>${subject}</h1><p>Hello.</p>\n`);
    }
    await write('.gitignore', 'node_modules\nmail\n');
    const ports = `--ip 127.0.0.1 --smtp ${await freePort()} --web ${await freePort()}`;
    return { preview: { command: `node bin/maildev ${ports} --mail-directory mail` } };
  },

  async record(page, save) {
    await page.click(/link "Mark all/);
    await page.type(/textbox "Search/, 'Invoice');
    await page.click(/link "Invoice 17/);
    await page.click(/link "HTML/);
    await page.click(/link "Headers/);
    await page.click(/link "Toggle between/);
    await page.click(/link "Refresh/);
    await save('read-mail');
  },

  // biome-ignore format: one a line
  mistakes: [
    ['script crash', MAIN, '$scope.settings = loadSettings(defaultSettings)', '$scope.settings = readSettings(defaultSettings)'],
    ['script crash', ITEM, "iframe.contentDocument.createElement('base')", "iframe.document.createElement('base')"],
    ['syntax error', ITEM, '$scope.panelVisibility = type', '$scope.panelVisibility = type)'],
    ['server crash', ROUTES, 'email.read = true', 'mail.read = true'],
    ['wrong address of a request', MAIN, "url: 'email/read-all'", "url: 'emails/read-all'"],
    ['wrong address of a request', ITEM, "$scope.item.id + '/html'", "$scope.item.id + '/htm'"],
    ['wrong method', MAIN, "method: 'PATCH'", "method: 'POST'"],
    ['double submit', INDEX, 'ng-click="markReadAll()"', 'ng-click="markReadAll(); markReadAll()"'],
    ['double submit', MAIN, "$scope.refreshList = function () {", "$scope.refreshList = function () {\n      loadData()"],
    ['request never ends', ROUTES, 'res.json(emailList.slice(skipCount))', 'emailList.slice(skipCount)'],
    ['renamed field in an answer', ROUTES, 'smtpPort: mailserver.port', 'port: mailserver.port'],
    ['off by one', ROUTES, 'parseInt(skip, 10) : 0', 'parseInt(skip, 10) : 1'],
    ['dead control', INDEX, 'ng-click="toggleDarkTheme()"', 'ng-click="toggleTheme()"'],
    ['dead control', INDEX, 'ng-click="refreshList()"', 'ng-click="refresh()"'],
    ['dead control', VIEW, `ng-click="show('headers')"`, `ng-click="show('header')"`],
    ['wrong filter', INDEX, 'filter: search ', 'filter: query '],
    ['wrong order', INDEX, "orderBy:'time':!reverse", "orderBy:'time':reverse"],
    ['inverted condition', MAIN, 'return !email.read', 'return email.read'],
    ['wrong format', INDEX, "date:'yyyy-MM-dd", "date:'yyyy-dd-MM"],
    ['swapped values', VIEW, 'ng-repeat="a in item.from"', 'ng-repeat="a in item.to"'],
    ['endless loading', MAIN, '$scope.itemsLoading = false', '$scope.loading = false'],
    ['wrong storage', MAIN, 'JSON.stringify($scope.settings)', 'String($scope.settings)'],
    ['broken link', VIEW, 'email/{{item.id}}/download', 'email/{{item.uid}}/download'],
    ['missing asset', INDEX, 'scripts/components/address.js', 'scripts/address.js'],
    ['covered control', STYLE, '.search-icon{position:absolute;top:.7em;left:.8em;', '.search-icon{position:absolute;inset:0;'],
    ['wrong style', STYLE, '.email-item-link{display:block;padding:.9em 1em 1.1em;', '.email-item-link{display:block;padding:.9em 0 1.1em;'],
    ['slow script', MAIN, '$scope.settings.darkThemeEnabled = !', 'for (const end = Date.now() + 1500; Date.now() < end; );\n      $scope.settings.darkThemeEnabled = !'],
  ],

  // biome-ignore format: one a line
  harmless: [
    [MAIN, '// Load all emails', '// Fetches the whole list.\n'],
    [MAIN, 'return !email.read', 'return email.read !== true'],
    [MAIN, '// Initialize the view', "console.log('ready')"],
    [ITEM, "'email/' + $scope.item.id + '/html'", "['email', $scope.item.id, 'html'].join('/')"],
    [INDEX, 'class="search-input"', 'class="search-input js-search" id="search"'],
    [STYLE, '.sidebar-content{height:100%}', '.sidebar-content{height:100%}.unused{color:red}'],
    [ROUTES, 'smtpPort: mailserver.port,', 'smtpPort: mailserver.port,\n      build: 7,'],
    [ROUTES, 'res.json(emailList.slice(skipCount))', 'setTimeout(() => res.json(emailList.slice(skipCount)), 150)'],
  ],
};
