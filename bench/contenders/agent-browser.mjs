import { chmod, readFile } from 'node:fs/promises';
import { execa } from 'execa';
import { executablePath, RAW_LAUNCH_ARGS } from '../support/machine.mjs';
import { peerFile } from './mcp.mjs';

// The native program is called directly, as after a global install: its Node wrapper would only slow it down.
const PROGRAM = peerFile(`agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);

export const agentBrowser = (snapshotFlags) => async (folder) => {
  await chmod(PROGRAM, 0o755);
  const env = {
    HOME: folder,
    AGENT_BROWSER_EXECUTABLE_PATH: executablePath,
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    AGENT_BROWSER_DEFAULT_TIMEOUT: '120000',
  };
  const options = ['--session', `bench-${process.pid}`, '--args', RAW_LAUNCH_ARGS.join()];
  const run = async (args, input) => (await execa(PROGRAM, [...options, ...args], { cwd: folder, env, input })).stdout;
  // One batch is one call of the model's shell tool.
  const thenLook = (...commands) =>
    run(['batch', '--bail'], JSON.stringify([...commands, ['snapshot', ...snapshotFlags]]));
  return {
    open: (url) => thenLook(['open', url]),
    read: () => run(['snapshot']),
    click: (ref) => thenLook(['click', `@${ref}`]),
    fill: (ref, text) => run(['fill', `@${ref}`, text]),
    enter: (ref, text) => thenLook(['fill', `@${ref}`, text], ['press', 'Enter']),
    refPattern: (control) => `${control}.*?ref=(\\w+)`,
    definitions: () => readFile(peerFile('agent-browser/skill-data/core/SKILL.md'), 'utf8'),
    pid: async () => JSON.parse(await run(['session', 'info', '--json'])).data.pid,
    close: () => run(['close']),
  };
};
