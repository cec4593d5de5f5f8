import { mkdir, symlink } from 'node:fs/promises';
import { request } from 'node:http';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { PreviewManager } from 'tabwarden';
import { onTestFinished } from 'vitest';
import type { PreviewEvents, PreviewManagerOptions } from '../../src/preview/types.js';
import { folder } from '../support/folder.js';

/** A manager on a temporary workspace, with the events that it emits. */
export async function managerOn(files: Parameters<typeof folder>[0], options: Partial<PreviewManagerOptions> = {}) {
  const root = await folder(files);
  const manager = new PreviewManager({ root, ...options });
  onTestFinished(() => manager.close());
  const events: { [Name in keyof PreviewEvents]: PreviewEvents[Name][] } = { change: [], progress: [], problem: [] };
  for (const name of ['change', 'progress', 'problem'] as const) manager.on(name, (e) => events[name].push(e as never));
  return { root, manager, events };
}

/** Sends a path exactly as written, which `fetch` would tidy. */
export function rawGet(url: string, path: string, headers: Record<string, string> = {}) {
  return new Promise<{ status?: number; body: string }>((resolve, reject) => {
    request(url, { path, headers, agent: false }, async (response) => {
      resolve({ status: response.statusCode, body: await text(response) });
    })
      .on('error', reject)
      .end();
  });
}

/** A project whose dev script is this program. `listen(announce, host?, handler?)` starts its server. */
export function scriptedProject(program: string, scripts: Record<string, string> = { dev: 'node server.cjs' }) {
  return {
    'index.html': '<h1>Plain file</h1>',
    'vite.config.js': '',
    'package.json': JSON.stringify({ scripts }),
    'server.cjs': `
      const fs = require('node:fs');
      const page = (request, response) => response.setHeader('content-type', 'text/html').end('<h1>Served</h1>');
      function listen(announce, host = '127.0.0.1', handler = page) {
        const server = require('node:http').createServer(handler).listen(0, host, () => announce(server.address().port));
      }
      ${program}`,
  };
}

export const ANNOUNCE = `listen((port) => console.log('  Local: http://localhost:' + port + '/'));`;

/** A project with the real Vite, which is linked to and not installed. */
export async function viteProject(files: Record<string, string>) {
  const root = await folder({
    'package.json': JSON.stringify({ scripts: { dev: 'vite' }, devDependencies: { vite: '8' } }),
    ...files,
  });
  await mkdir(join(root, 'node_modules/.bin'), { recursive: true });
  await symlink(resolve('node_modules/vite/bin/vite.js'), join(root, 'node_modules/.bin/vite'));
  return root;
}
