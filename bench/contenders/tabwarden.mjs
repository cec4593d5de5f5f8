import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { executablePath, QUIET_ARGS } from '../support/machine.mjs';
import { connect, describeTools } from './mcp.mjs';

export async function tabwarden(folder, options = {}) {
  const host = fork(join(import.meta.dirname, 'tabwarden-host.mjs'), [JSON.stringify(options)], {
    cwd: folder,
    serialization: 'advanced',
  });
  const exited = once(host, 'exit');
  const reply = () =>
    Promise.race([once(host, 'message'), exited.then(() => Promise.reject(new Error('The host process ended.')))]);
  await reply();
  const call = async (tool, input) => {
    host.send({ tool, input });
    const [{ status, text }] = await reply();
    if (status !== 'ok') throw new Error(`${tool} was ${status}: ${text}`);
    return text;
  };
  return {
    ...browse(call),
    definitions: async () => describeTools(await call()),
    pid: async () => host.pid,
    async close() {
      if (host.connected) host.disconnect();
      await exited;
    },
  };
}

export async function tabwardenMcp(folder) {
  const server = await connect({
    args: [
      join(import.meta.dirname, '../../dist/cli.js'),
      'mcp',
      '--allow-everything',
      '--storage=ephemeral',
      '--result-chars=Infinity',
      `--browser=${executablePath}`,
      ...QUIET_ARGS.map((arg) => `--browser-arg=${arg}`),
    ],
    cwd: folder,
  });
  return { ...server, ...browse(server.call) };
}

/** The browsing half of a driver, on one tab at a time. */
export function browse(call) {
  let pageId;
  return {
    async open(url, query) {
      if (pageId) return call('navigate_page', { pageId, type: 'url', url, query });
      const text = await call('open_browser_page', { url, query, forceNew: true });
      pageId = text.match(/pageId\W+(\w+)/)[1];
      return text;
    },
    read: (query) => call('read_page', { pageId, query, full: true }),
    click: (ref) => call('click_element', { pageId, ref }),
    fill: (ref, text) => call('type_in_page', { pageId, ref, text }),
    enter: (ref, text, secret) =>
      call('type_in_page', { pageId, ref, ...(secret ? { secret } : { text }), submit: true }),
    runSteps: (steps) => call('run_steps', { pageId, steps }),
    refPattern: (control) => `${control} \\[(\\w+)`,
  };
}
