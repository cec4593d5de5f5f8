// Usage: node build.mjs [folder]. Writes the whole extension there, ready for `vsce package --no-dependencies`.
import { cp, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { BrowserSession, memoryStorage } from 'tabwarden';

const here = import.meta.dirname;
const out = resolve(process.argv[2] ?? join(here, 'dist'));
const common = { absWorkingDir: here, outdir: join(out, 'dist'), bundle: true, minify: true, logLevel: 'error' };

await build({
  ...common,
  entryPoints: ['src/extension.ts'],
  platform: 'node',
  format: 'cjs',
  external: ['vscode', 'playwright-core'],
});
await build({ ...common, entryPoints: ['src/webview.ts', 'src/webview.css'] });
const playwright = dirname(createRequire(import.meta.url).resolve('playwright-core/package.json'));
await cp(playwright, join(out, 'dist/node_modules/playwright-core'), { recursive: true });

// The editor learns of tools from the manifest. A session starts no browser until it needs one.
const session = await BrowserSession.launch({ storage: memoryStorage() });
const manifest = JSON.parse(await readFile(join(here, 'manifest.json'), 'utf8'));
manifest.contributes.languageModelTools = session.tools().map(({ name, description, inputSchema }) => ({
  name: `tabwarden_${name}`,
  displayName: name.replaceAll('_', ' '),
  modelDescription: description,
  canBeReferencedInPrompt: true,
  toolReferenceName: name,
  inputSchema,
}));
await session.close();
await writeFile(join(out, 'package.json'), JSON.stringify(manifest, null, 2));
