// A program that follows the docs keeps working. Blocks that are copies of `examples/` are compiled and run from there.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { afterAll, expect, test } from 'vitest';
import { blockContext } from './context.js';

const root = join(import.meta.dirname, '../..');
const scratch = join(root, '.tabwarden', `code-blocks-${process.pid}`);
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A block that holds one of these is compiled only. */
const CANNOT_RUN = {
  'new Viewer': "runs in a host's web page",
  cdpEndpoint: 'needs browsers at fixed ports',
  pickElement: 'waits for a person',
  'mcpTools(': 'needs an MCP server',
  '@playwright/test': "runs under Playwright's runner",
  "secret: 'staging'": 'needs a waiting login prompt',
  "secret: 'SHOP_PASSWORD'": 'needs a page on that domain',
  'worktrees.create': 'needs a repository',
  "'apps/web'": 'needs a project with a dev server',
  'mkdocs serve': 'needs that program, and a server at a fixed port',
  "select: 'ripe'": 'needs an editor',
  'new PreviewManager': 'would serve the checkout',
  esbuild: 'builds an extension',
};
/** These stand for the reader's own site. */
const SITE = /'(?:http:\/\/localhost:3000|https:\/\/shop\.example\.com\/login)'(?=\)| \}\); \/\/ typed)/g;

const pages = [
  'README.md',
  'examples/host-tools/README.md',
  ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`),
];
const blocks = pages
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) => {
    const text = readFileSync(join(root, page), 'utf8');
    return [...text.matchAll(/(<!-- example: \S+ -->\s*)?^```(\w*)\n(.*?)^```/gms)]
      .filter(([, example]) => !example)
      .map(({ 2: language, 3: code, index }) => ({
        language,
        code,
        name: `${page}:${text.slice(0, index).split('\n').length}`,
      }));
  });
const scripts = blocks
  .filter(({ language }) => ['ts', 'js'].includes(language))
  .map((block) => ({ ...block, path: join(scratch, `${block.name.replace(/\W/g, '-')}.ts`) }));

/** The block as the body of a function that is given each name of the context that it does not import. */
function writeModule({ code, path }: (typeof scripts)[number], names: string[]) {
  const imports = code.match(/^import .*\n/gm)?.join('') ?? '';
  const given = names.filter((name) => !new RegExp(`\\b${name}\\b`).test(imports));
  const body = code.replace(/^import .*\n/gm, '').replace(SITE, 'url');
  const head = `${imports}import type { BlockContext } from '../../test/docs/context.js';`;
  mkdirSync(scratch, { recursive: true });
  writeFileSync(path, `${head}\nexport default async ({ ${given} }: BlockContext) => {{\n${body}}};\n`);
}

test('every block of code compiles against the built package', { timeout: 300_000 }, async () => {
  const names = Object.keys(await blockContext());
  for (const script of scripts) writeModule(script, names);
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent({ ...config, include: [] }, ts.sys, root);
  const paths = scripts.map(({ path }) => path);
  const program = ts.createProgram(paths, { ...options, noUnusedLocals: false, noUnusedParameters: false });
  const faults = scripts.flatMap(({ name, path }) => {
    const file = program.getSourceFile(path);
    const found = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    return found.map(({ messageText }) => `${name}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`);
  });
  expect(scripts.length).toBeGreaterThan(20);
  expect(faults).toEqual([]);
});

test.each(scripts.filter(({ code }) => !Object.keys(CANNOT_RUN).some((text) => code.includes(text))))(
  '$name runs',
  async (script) => {
    const context = await blockContext();
    writeModule(script, Object.keys(context));
    await expect((await import(script.path)).default(context)).resolves.toBeUndefined();
  },
);

test.each(blocks.filter(({ language }) => language === 'json'))('$name is JSON', ({ code }) => {
  expect(JSON.parse(code)).toBeTypeOf('object');
});
