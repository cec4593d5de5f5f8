import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import which from 'which';
import { ToolFailure } from '../../common/failure.js';
import { loadChromium, playwrightCommand } from './playwright.js';

const COMMANDS = [
  'google-chrome-stable',
  'google-chrome',
  'chrome',
  'chromium',
  'chromium-browser',
  'microsoft-edge-stable',
  'microsoft-edge',
  'msedge',
];

/** The path of the browser to start: the one given, `TABWARDEN_BROWSER`, an installed one, or Playwright's download. */
export async function findBrowser(executablePath?: string): Promise<string> {
  const chosen = executablePath ?? process.env.TABWARDEN_BROWSER;
  if (chosen) {
    const found = firstInstalled([resolve(chosen), chosen]);
    if (found) return found;
    const source = executablePath ? 'browser.executablePath' : 'TABWARDEN_BROWSER';
    throw notFound(`${source} is ${JSON.stringify(chosen)}, which is not a program that can be run.`);
  }
  const installed = firstInstalled([...COMMANDS, ...usualPlaces()]);
  if (installed) return installed;
  const downloaded = (await loadChromium()).executablePath();
  if (firstInstalled([downloaded])) return downloaded;
  throw notFound('No Chrome, Chromium or Edge was found.');
}

function notFound(cause: string): ToolFailure {
  return new ToolFailure(
    'browser_not_found',
    `${cause} Install a browser with "${playwrightCommand('install chromium')}", or set TABWARDEN_BROWSER to the path of one.`,
  );
}

/** Takes commands and absolute paths. */
function firstInstalled(candidates: readonly string[]): string | undefined {
  // The current folder may be an untrusted project. A relative entry leads there, and on Windows `which` always looks there.
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => resolve(folder));
  const options = { all: true, nothrow: true, path: folders.join(delimiter), pathExt: '.EXE' } as const;
  for (const candidate of candidates.filter(Boolean)) {
    const found = which
      .sync(candidate, options)
      ?.find((path) => isAbsolute(candidate) || folders.includes(dirname(path)));
    if (found) return found;
  }
  return undefined;
}

function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    return ['Google Chrome', 'Chromium', 'Microsoft Edge'].flatMap((name) =>
      ['/', homedir()].map((root) => join(root, 'Applications', `${name}.app`, 'Contents/MacOS', name)),
    );
  }
  if (process.platform === 'win32') {
    const roots = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'].flatMap((name) => process.env[name] ?? []);
    return [
      'Google/Chrome/Application/chrome.exe',
      'Chromium/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
    ].flatMap((program) => roots.map((root) => join(root, program)));
  }
  return [
    '/opt/google/chrome/chrome',
    ...['/usr/bin', '/usr/local/bin', '/snap/bin'].flatMap((folder) => COMMANDS.map((name) => join(folder, name))),
    '/opt/microsoft/msedge/msedge',
  ];
}
