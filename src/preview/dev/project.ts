import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { foldersUp } from '../paths.js';
import { type Backend, backendIn } from './backends.js';
import { FRAMEWORKS, type Framework, runsFramework } from './frameworks.js';
import type { DeclaredProcess } from './launch-files.js';

export interface Manifest {
  name?: string;
  scripts: Record<string, string>;
  dependencies: string[];
  /** It is not valid JSON, and `dependencies` is a guess from its text. */
  broken?: boolean;
}

export interface Project {
  folder: string;
  framework: Framework | undefined;
  manifest: Manifest | undefined;
  /** The name of the script that starts its dev server. */
  script: string | undefined;
  backend: Backend | undefined;
  hasIndexHtml: boolean;
  /** What to run in place of its script and its back end's usual command. */
  declared?: Declared;
}

/** The processes that a launch file or a call names. The first seems to be the front end. */
export interface Declared {
  /** The file's name. Nothing for a call. */
  source?: string;
  /** The folder that holds them all. */
  top: string;
  processes: DeclaredProcess[];
  isFrontChosen?: boolean;
}

/** Beside a back end, a bundler with no page of its own only builds the assets. */
export function isBackendFront({ backend, framework, script, hasIndexHtml }: Project): boolean {
  return backend !== undefined && !(script && framework && (hasIndexHtml || !framework.isBundler));
}

/** The folder that holds all of the project's processes. */
export function topFolder({ declared, folder }: Project): string {
  return declared?.top ?? folder;
}

/** The name of what makes the project's pages, if it is known. */
export function frameworkName(project: Project): string | undefined {
  return (isBackendFront(project) ? project.backend : project.framework)?.name;
}

const SCRIPTS = ['dev', 'start', 'serve'];

/** The framework project that a folder belongs to. The nearest package.json ends the search, as does the root. */
export async function findProject(root: string, start: string): Promise<Project | undefined> {
  const names: string[] = [];
  let configured: Project | undefined;
  for (const folder of foldersUp(start, root)) {
    const project = await projectIn(folder, names);
    if (project.backend) return configured && !project.manifest ? configured : project;
    if (project.manifest) return project.framework && project;
    configured ??= project.framework && project;
  }
  return configured;
}

/** This very folder as a project. `names` gathers file names, since a config file may lie below its package.json. */
export async function projectIn(folder: string, names: string[] = []): Promise<Project> {
  const entries = await readdir(folder).catch((): string[] => []);
  names.push(...entries);
  const manifest = entries.includes('package.json') ? await readManifest(join(folder, 'package.json')) : undefined;
  const script = SCRIPTS.find((name) => manifest?.scripts[name]);
  const backend = await backendIn(folder, entries);
  const hasIndexHtml = entries.includes('index.html');
  return { folder, framework: recognise(names, manifest), manifest, script, backend, hasIndexHtml };
}

function recognise(names: string[], manifest: Manifest | undefined): Framework | undefined {
  return FRAMEWORKS.find(
    (framework) =>
      names.some((name) => framework.config?.test(name)) ||
      framework.packages.some((name) => manifest?.dependencies.includes(name)) ||
      Object.values(manifest?.scripts ?? {}).some((script) => runsFramework(script, framework)),
  );
}

async function readManifest(file: string): Promise<Manifest> {
  const text = await readFile(file, 'utf8').catch(() => '');
  try {
    const { name, scripts, dependencies, devDependencies } = JSON.parse(text.replace(/^\uFEFF/, ''));
    const commands = Object.entries(scripts ?? {}).filter(
      (entry): entry is [string, string] => typeof entry[1] === 'string' && entry[1].trim() !== '',
    );
    return {
      ...(typeof name === 'string' && { name }),
      scripts: Object.fromEntries(commands),
      dependencies: Object.keys({ ...dependencies, ...devDependencies }),
    };
  } catch {
    return { scripts: {}, dependencies: text.split('"'), broken: true };
  }
}
