import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** A framework that makes its pages on the server, and is not started by a package script. */
export interface BackendKind {
  name: string;
  /** The first of these files that exists and matches `holds` marks a project. `*` is one of its Python packages. */
  files: string[];
  /** Its first group, if any, is the name of the app's variable. */
  holds?: RegExp;
  /** Another file or folder that must be there, where `files` alone are too common. */
  beside?: string[];
  /** `{python}` is the project's interpreter, `{folder}` and `{module}` are the file's, and `{app}` is its variable. */
  command: string;
  env?: Record<string, string>;
  /** The port that its manual uses. Another is taken if this one is not free. */
  port: number;
  /** The command line of its dev server, as a person may have started it. */
  process: RegExp;
  /** How to install what it needs. */
  install: string;
  /** The files whose saves it takes up by restarting. */
  restartsFor?: RegExp;
  /** How long it may go on using an old copy of a file that matches. */
  caches?: { files: RegExp; ms: number };
}

/** A project's back end, with the file that marked it. */
export interface Backend extends BackendKind {
  file: string;
  app: string | undefined;
}

const PYTHON_APPS = ['app', 'main', 'wsgi', 'asgi', 'server', 'application', 'run', 'api', 'index'].map(
  (name) => `${name}.py`,
);
const PYTHON_FILES = [...PYTHON_APPS, '*/__init__.py', '*/main.py', '*/app.py'];
const PYTHON_PROJECT = ['requirements.txt', 'pyproject.toml', 'Pipfile', 'setup.py', '.venv', 'venv'];
const PIP = "Install its requirements into the project's virtual environment";
/** OPcache looks at a file again after two seconds: `opcache.revalidate_freq`. */
const OPCACHE = { files: /\.php$/, ms: 3_000 };

/** The more particular come first. */
const BACKENDS: readonly BackendKind[] = [
  {
    name: 'Django',
    files: ['manage.py'],
    holds: /django/i,
    command: '{python} manage.py runserver 127.0.0.1:{port}',
    port: 8000,
    process: /(?:manage\.py|django-admin|-m django) runserver/,
    install: PIP,
    restartsFor: /\.py$/,
    // Its reloader empties the template cache when it next polls, which is each second.
    caches: { files: /(?:^|\/)templates\//, ms: 1_500 },
  },
  {
    name: 'FastAPI',
    files: PYTHON_FILES,
    holds: /^(\w+)(?:\s*:\s*\w+)?\s*=\s*(?:fastapi\.)?FastAPI\(/m,
    command: '{python} -m uvicorn {module}:{app} --reload --host 127.0.0.1 --port {port}',
    port: 8000,
    process: /\buvicorn |\bfastapi dev|\bpython[\d.]* (?:\S*\/)?\w+\.py$/i,
    install: `${PIP}, with uvicorn`,
    restartsFor: /\.py$/,
  },
  {
    name: 'Flask',
    files: PYTHON_FILES,
    holds: /=\s*(?:flask\.)?Flask\(/,
    command: '{python} -m flask --app {module} --debug run --host 127.0.0.1 --port {port}',
    port: 5000,
    process: /\bflask\b.* run\b|\bpython[\d.]* (?:\S*\/)?\w+\.py$/i,
    install: PIP,
    restartsFor: /\.py$/,
  },
  {
    name: 'Rails',
    files: ['bin/rails'],
    beside: ['config.ru'],
    command: 'ruby bin/rails server --binding 127.0.0.1 --port {port}',
    port: 3000,
    process: /\brails s(?:erver)?\b|^puma /,
    install: 'Run "bundle install" in its folder',
  },
  {
    name: 'Laravel',
    files: ['artisan'],
    // Only with --no-reload does the server get our environment, and so log to its output.
    command: 'php artisan serve --no-reload --host=127.0.0.1 --port={port}',
    env: { LOG_CHANNEL: 'stderr' },
    port: 8000,
    process: /\bartisan serve/,
    install: 'Run "composer install" in its folder',
    caches: OPCACHE,
  },
  {
    name: 'Hugo',
    files: ['hugo', 'config', 'config/_default/hugo', 'config/_default/config'].flatMap((name) =>
      ['toml', 'yaml', 'yml', 'json'].map((ending) => `${name}.${ending}`),
    ),
    holds: /baseURL|languageCode|\btheme\b/i,
    beside: ['archetypes', 'content', 'layouts', 'themes'],
    // A fast render rebuilds only the pages that were visited last.
    command: 'hugo server --disableFastRender --bind 127.0.0.1 --port {port}',
    port: 1313,
    process: /\bhugo serve/,
    install: 'Install its theme and modules',
  },
  {
    name: 'PHP',
    files: ['index.php', 'public/index.php', 'public_html/index.php', 'web/index.php'],
    command: 'php -d opcache.enable=0 -d log_errors=1 -d error_log= -S 127.0.0.1:{port} -t {folder}',
    port: 8000,
    process: /\bphp[\d.]* .*-S /,
    install: 'Run "composer install" in its folder',
    caches: OPCACHE,
  },
];

/** The back end whose project is this very folder. `entries` are the names in it. */
export async function backendIn(folder: string, entries: string[]): Promise<Backend | undefined> {
  for (const kind of BACKENDS) {
    if (kind.beside && !kind.beside.some((name) => entries.includes(name))) continue;
    for (const pattern of kind.files) {
      for (const file of await filesNamed(pattern, folder, entries)) {
        const text = await readFile(join(folder, file), 'utf8').catch(() => undefined);
        const match = text === undefined ? null : (kind.holds ?? /^/).exec(text);
        if (match) return { ...kind, file, app: match[1] };
      }
    }
  }
  return undefined;
}

async function filesNamed(pattern: string, folder: string, entries: string[]): Promise<string[]> {
  const [first = '', name] = pattern.split('/');
  if (first !== '*') {
    // A Python package is a part of the project above it.
    const isPart = pattern.endsWith('.py') && entries.includes('__init__.py') && !isPythonProject(entries);
    return entries.includes(first) && !isPart ? [pattern] : [];
  }
  const files: string[] = [];
  for (const entry of entries.filter((each) => /^(?!tests?$|node_modules$)[a-z]\w*$/i.test(each))) {
    const inside = await readdir(join(folder, entry)).catch((): string[] => []);
    const isOwn = !isPythonProject(inside) && (isPythonProject(entries) || inside.includes('__init__.py'));
    if (isOwn && inside.includes(name ?? '')) files.push(`${entry}/${name}`);
  }
  return files;
}

function isPythonProject(entries: string[]): boolean {
  return PYTHON_PROJECT.some((name) => entries.includes(name));
}
