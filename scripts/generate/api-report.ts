// Reports the public API of the built package, and fails on an export that has no TSDoc.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import manifest from '../../package.json' with { type: 'json' };
import { writeOrCheck } from './files.js';

const INTRODUCTION = `# API report

<!-- Written by "npm run api" from the built declarations. -->

Every signature that the package promises. Each entry point appears as a namespace that lists its exports:
\`tabwarden_ai_sdk\` is \`tabwarden/ai-sdk\`. A type in no namespace is reachable, but cannot be imported by name.
`;

const declarations = extractDeclarations();
for (const name of undocumentedExports(declarations)) {
  console.error(`${name} is exported with no TSDoc.`);
  process.exitCode = 1;
}
// What is left of the extractor's remarks would only change the report when the API has not changed.
const signatures = declarations.replace(/^ *\/\/.*\n/gm, '').replace(/\n{3,}/g, '\n\n');
writeOrCheck(new Map([['etc/api-report.md', `${INTRODUCTION}\n${signatures}`]]), 'npm run api');

/** One module re-exports every entry point, so a type that several of them share is reported once. */
function extractDeclarations(): string {
  const scratch = resolve('.tabwarden/api-report');
  const entry = join(scratch, 'entries.d.ts');
  const lines = Object.entries(manifest.exports).flatMap(([path, to]) => {
    const namespace = join(manifest.name, path).replace(/\W/g, '_');
    if (typeof to === 'string') return [];
    return `import * as ${namespace} from '../../dist/${basename(to.default)}';\nexport { ${namespace} };\n`;
  });
  mkdirSync(scratch, { recursive: true });
  writeFileSync(entry, lines.join(''));

  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve('package.json'),
    configObject: {
      projectFolder: resolve('.'),
      mainEntryPointFilePath: entry,
      newlineKind: 'lf',
      compiler: {
        skipLibCheck: true,
        overrideTsconfig: {
          compilerOptions: { module: 'nodenext', strict: true, skipLibCheck: true, types: ['node'] },
          files: [entry],
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: 'all',
        reportFolder: scratch,
        reportTempFolder: scratch,
        // A type that is reachable without being exported is part of the promise too.
        includeForgottenExports: true,
      },
    },
  });
  const { succeeded } = Extractor.invoke(config, {
    localBuild: true,
    messageCallback(message): void {
      message.handled = message.logLevel !== 'error';
    },
  });
  if (!succeeded) throw new Error('The declarations could not be read: see the errors above.');
  const report = readFileSync(join(scratch, 'all.api.md'), 'utf8');
  return report.slice(report.indexOf('```ts'));
}

function undocumentedExports(report: string): string[] {
  const lists = [...report.matchAll(/^declare namespace \w+ \{\s*export \{([^}]*)\}/gm)];
  const exported = new Set(lists.flatMap(([, list = '']) => list.match(/[\w$]+/g) ?? []));
  if (exported.size === 0) throw new Error('The report lists no exports. Has its format changed?');
  const bare = report.matchAll(/^\/\/ @public.*\(undocumented\)\n(?:abstract )?\w+ ([\w$]+)/gm);
  return [...bare].map(([, name = '']) => name).filter((name) => exported.has(name));
}
