import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { executablePath, QUIET_ARGS, RUNS_AS_ROOT, VIEWPORT } from '../support/machine.mjs';
import { connect, peerFile } from './mcp.mjs';

export const playwrightMcp = (flags) => async (folder) => {
  const launchOptions = { executablePath, headless: true, args: QUIET_ARGS, chromiumSandbox: !RUNS_AS_ROOT };
  const browser = { browserName: 'chromium', isolated: true, launchOptions, contextOptions: { viewport: VIEWPORT } };
  await writeFile(join(folder, 'config.json'), JSON.stringify({ browser }));
  const args = [peerFile('@playwright/mcp/cli.js'), '--config=config.json', ...flags];
  const server = await connect({ args, cwd: folder });

  // An action saves the page to a file, which the model has to read to know the result.
  const act = async (tool, input) => {
    let text = await server.call(tool, input);
    // A page that is still saving asks before it is left, which the other peers accept by themselves.
    if (text.includes('"beforeunload" dialog')) text += await server.call('browser_handle_dialog', { accept: true });
    const file = text.match(/\[Snapshot\]\((.+)\)/)?.[1];
    return `${text}\n${file ? await readFile(join(folder, file), 'utf8') : await server.call('browser_snapshot', {})}`;
  };
  return {
    ...server,
    open: (url) => act('browser_navigate', { url }),
    read: () => server.call('browser_snapshot', {}),
    click: (target) => act('browser_click', { target }),
    fill: (target, text) => server.call('browser_type', { target, text }),
    enter: (target, text) => act('browser_type', { target, text, submit: true }),
    refPattern: (control) => `${control}.*?ref=(\\w+)`,
  };
};
