import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../src/preview/dev/ports.js';
import { folder } from '../support/folder.js';
import { launch } from '../support/session.js';

setFlagsFromString('--expose-gc');

test.runIf(process.platform === 'linux')(
  'the wait for a restarted server that never answers a HEAD request ends, even after a garbage collection',
  async () => {
    const port = await freePort();
    const server = (text: string) => `require('node:http').createServer(({ method }, response) => {
      if (method === 'GET') response.setHeader('content-type', 'text/html').end('<title>Shop</title><p>${text}</p>');
    }).listen(${port}, '127.0.0.1', () => console.log('http://127.0.0.1:${port}'));`;
    const root = await folder({
      'package.json': JSON.stringify({ scripts: { dev: 'node --watch server.cjs' } }),
      'server.cjs': server('Lamps'),
    });
    const session = await launch({ workspace: { root }, verify: { afterSave: false } });
    await session.openLocalPreview({ path: '.' });
    await session.verify({ routes: ['/'] });
    await writeFile(join(root, 'server.cjs'), server('Desks'));

    const collecting = setInterval(runInNewContext('gc'), 3000);
    onTestFinished(() => clearInterval(collecting));
    expect((await session.verify({ routes: ['/'] })).text).toContain('+ Desks');
  },
  90_000,
);
