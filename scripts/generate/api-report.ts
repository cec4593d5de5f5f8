// Reports the public API of the built package in api/, and fails on an export that has no TSDoc.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import manifest from '../../package.json' with { type: 'json' };
import { writeOrCheck } from './files.js';

const entries = Object.values(manifest.exports).flatMap((to) => (typeof to === 'object' ? [resolve(to.types)] : []));
const scratch = mkdtempSync(join(tmpdir(), 'tabwarden-api-'));
const reports = new Map<string, string>();
let compilerState: CompilerState | undefined;

for (const entry of entries) {
  const name = basename(entry, '.d.ts');
  const config = configFor(entry, name);
  compilerState ??= CompilerState.create(config, { additionalEntryPoints: entries });
  const { succeeded } = Extractor.invoke(config, {
    compilerState,
    localBuild: true,
    messageCallback(message): void {
      message.handled = message.logLevel !== 'error';
    },
  });
  if (!succeeded) process.exitCode = 1;
  const report = readFileSync(join(scratch, `${name}.api.md`), 'utf8');
  reports.set(`api/${name}.api.md`, report);
  for (const [, declaration] of report.matchAll(/^\/\/ @public.*\(undocumented\)\n(export .*)/gm)) {
    console.error(`${name}: no TSDoc on ${declaration}`);
    process.exitCode = 1;
  }
}
rmSync(scratch, { recursive: true });
writeOrCheck(reports, 'npm run api');

function configFor(entry: string, name: string): ExtractorConfig {
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve('package.json'),
    configObject: {
      projectFolder: resolve('.'),
      mainEntryPointFilePath: entry,
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: { compilerOptions: { module: 'nodenext', strict: true, types: ['node'] }, files: entries },
      },
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: scratch,
        reportTempFolder: scratch,
        // A type that is reachable without being exported is part of the promise too. The root's are listed once.
        includeForgottenExports: name === 'index',
      },
    },
  });
}
