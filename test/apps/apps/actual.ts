import { join } from 'node:path';
import type { App } from '../support/app.js';
import type { Host } from '../support/host.js';
import { fromNpm } from '../support/install.js';

/** With the headers that Actual's own server sends, without which it has no shared memory for its database. */
const SERVER = `import { createServer } from 'node:http'; import sirv from '${import.meta.resolve('sirv')}';
const headers = new Headers({ 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' });
createServer(sirv(process.argv[2], { single: true, setHeaders: (response) => response.setHeaders(headers) })).listen(process.argv[3], '127.0.0.1');`;
const QUERY = `import glob, json, os, sqlite3, sys, zipfile
zipfile.ZipFile(max(glob.glob('.tabwarden/downloads/*.zip'), key=os.path.getmtime)).extract('db.sqlite')
print(json.dumps(sqlite3.connect('db.sqlite').execute(sys.argv[1]).fetchall()))`;

async function start(host: Host) {
  const build = join(await fromNpm('@actual-app/web@26'), '../@actual-app/web/build');
  host.write({ 'server.mjs': SERVER });
  host.spawn(process.execPath, ['server.mjs', build, `${host.port}`]);
  await host.until(() => host.fetch('/'));
  /** The budget lives in the browser, so this asks the database in the app's latest export. */
  const sql = async (query: string) => JSON.parse(String((await host.run('python3', ['-c', QUERY, query])).stdout));
  return { sql };
}

export const actual: App<Awaited<ReturnType<typeof start>>> = {
  name: 'actual',
  start,
  async signIn(page) {
    await page.goto('/');
    await page.waitFor('Start budgeting');
    await page.click('button "Start budgeting"');
    await page.waitFor('Food');
  },
  pages: { '/accounts': ['All Accounts'], '/budget': ['Food'] },
};
