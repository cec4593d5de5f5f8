import { executablePath, RAW_LAUNCH_ARGS, VIEWPORT } from '../support/machine.mjs';
import { connect, peerFile } from './mcp.mjs';

export const devtoolsMcp = (flags) => async (folder) => {
  const server = await connect({
    args: [
      peerFile('.bin/chrome-devtools-mcp'),
      '--no-usage-statistics',
      '--no-performance-crux',
      '--headless',
      '--isolated',
      `--executablePath=${executablePath}`,
      `--viewport=${VIEWPORT.width}x${VIEWPORT.height}`,
      ...RAW_LAUNCH_ARGS.map((arg) => `--chrome-arg=${arg}`),
      ...flags,
    ],
    cwd: folder,
    env: { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
  });
  const call = (tool, input) => server.call(tool, { pageId: 1, ...input });
  const read = () => call('take_snapshot');
  return {
    ...server,
    open: async (url) => `${await call('navigate_page', { url })}\n${await read()}`,
    read,
    click: (uid) => call('click', { uid, includeSnapshot: true }),
    fill: (uid, value) => call('fill', { uid, value }),
    enter: async (uid, value) =>
      `${await call('fill', { uid, value })}\n${await call('press_key', { key: 'Enter', includeSnapshot: true })}`,
    refPattern: (control) => `uid=(\\w+) ${control}`,
  };
};
