import { basename, resolve } from 'node:path';
import { isInside, slashed } from '../../common/confine.js';
import { parseUrl } from '../../common/url.js';
import { runsFramework } from './frameworks.js';
import { type Listener, listenersIn } from './listeners.js';
import { type Answer, probe } from './probe.js';
import { isBackendFront, type Project, topFolder } from './project.js';

/** A listener that a project's dev command is behind. */
export interface ServerCandidate extends Listener {
  /** The process of that command. */
  pid: number;
  /** The command is the framework's own dev server, and not just a part of the dev script, which a back end is too. */
  isFramework: boolean;
}

const RUNTIME = /^(?:node|nodejs|bun|deno|npx|bunx|env|cross-env)$/;
/** These make the same program serve another app. */
const SELECTS_APP = /^(?:-c|--config|--root|--project|--cwd)$/;

/**
 * The person's own dev server for this project. It must work in the project's very folder and run its dev command,
 * so another copy of the project, a production server or a test runner is never taken for it.
 */
export async function findRunningServer(
  project: Project,
  signal: AbortSignal,
): Promise<{ home: URL; pid: number } | undefined> {
  const { declared, framework, manifest, script = '' } = project;
  const listeners = await listenersIn(topFolder(project));
  const [front] = declared?.processes ?? [];
  const atDeclaredPort = listeners.flatMap((listener) => {
    const owner = listener.port === front?.port && listener.lineage.findLast(({ cwd }) => cwd === front.cwd);
    return owner ? { ...listener, pid: owner.pid, isFramework: true } : [];
  });
  // The other parts of a script that runs a framework are its back end.
  const needsFramework =
    isBackendFront(project) || (framework && runsFramework(manifest?.scripts[script] ?? '', framework));
  const candidates = candidatesAmong(listeners, project).filter(({ isFramework }) => isFramework || !needsFramework);
  for (const candidate of [...atDeclaredPort, ...candidates]) {
    const home = await homePageOf(candidate, signal);
    if (home) return { home, pid: candidate.pid };
  }
  return undefined;
}

/** The listeners that run the project's dev command, the framework's own first. */
export function candidatesAmong(listeners: Listener[], project: Project): ServerCandidate[] {
  const { folder, framework, backend, manifest, script } = project;
  const scriptParts = (manifest?.scripts[script ?? '']?.split(/[;&|"']+/) ?? []).map((part) => part.split(/\s+/));
  const ofScript = new Set([
    ...scriptParts.map((argv) => signature(argv, folder)).filter(Boolean),
    ...['npm', 'pnpm', 'yarn', 'bun'].flatMap((manager) => [`${manager} run ${script}`, `${manager} ${script}`]),
  ]);
  const candidates = listeners.flatMap((listener) => {
    const commands = listener.lineage
      .filter(({ cwd }) => cwd === folder)
      .map(({ pid, argv }) => ({ pid, line: argv.join(' '), text: signature(argv, folder) }));
    // A reloader's outermost process is the one that lasts.
    const own = isBackendFront(project)
      ? commands.findLast(({ line }) => backend?.process.test(line))
      : commands.find(({ text }) => framework?.devCommands.includes(text));
    const match = own ?? commands.find(({ text }) => ofScript.has(text));
    return match ? { ...listener, pid: match.pid, isFramework: own !== undefined } : [];
  });
  return candidates.sort((a, b) => Number(b.isFramework) - Number(a.isFramework));
}

/** The home page on a listener, if it serves pages, and is not an API or a socket for updates. */
export async function homePageOf(
  { host, isFramework }: Pick<ServerCandidate, 'host' | 'isFramework'>,
  signal: AbortSignal,
): Promise<URL | undefined> {
  for (const scheme of ['http', 'https']) {
    const root = new URL(`${scheme}://${host}/`);
    const answer = await probe(root, signal);
    if (!answer) continue;
    if (answer.location) return (await viteBase(root, answer, signal)) ?? root;
    const isPage = answer.type.includes('html') && answer.status !== 404;
    return isPage || (isFramework && (answer.status === 404 || answer.status >= 500 || answer.type.includes('json')))
      ? root
      : undefined;
  }
  return undefined;
}

/** Vite redirects to its `base`. An app's own redirect, as to a login page, is no base. */
async function viteBase(root: URL, { location = '' }: Answer, signal: AbortSignal): Promise<URL | undefined> {
  const base = parseUrl(location, root.href);
  if (base?.origin !== root.origin || !base.pathname.endsWith('/')) return undefined;
  return (await probe(new URL('@vite/client', base), signal))?.type.includes('javascript') ? base : undefined;
}

/** A command line cut down to what decides which app it serves: `node /x/.bin/vite dev --port 1` is `vite dev`. */
function signature(argv: string[], folder: string): string {
  const words = argv.filter(Boolean);
  const start = words.findIndex((word) => !RUNTIME.test(basename(word)) && !/^-|^\w+=/.test(word));
  const [program, ...args] = start < 0 ? [] : words.slice(start);
  if (program === undefined) return '';
  const file = resolve(folder, program);
  const isProjectFile = isInside(folder, file) && !file.includes('node_modules');
  const name = (isProjectFile ? slashed(folder, file) : basename(program)).replace(/\.[cm]?js$/, '');
  const parts = args.flatMap((word) => (word.startsWith('-') ? word.split('=') : word));
  // A word after a flag is that flag's value. Angular adds the app's name, in brackets, to its process's title.
  const kept = parts.filter((word, at) => {
    const before = parts[at - 1] ?? '';
    return SELECTS_APP.test(before) || !(/^[-(]|^\.$/.test(word) || before.startsWith('-'));
  });
  return [name, ...kept].join(' ');
}
