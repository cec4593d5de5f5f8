// Builds dist/ with tsup, then adds what a CommonJS project needs.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'tsup';
import { root } from './setup/shell.mjs';

process.chdir(root);
await build({ silent: true });

// `require` loads the same ES modules, so there is one copy of each class. Only the declarations differ in name.
const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
for (const { require: commonJs, default: esModule } of Object.values(exports)) {
  if (commonJs) writeFileSync(commonJs.default, `module.exports = require('${esModule.replace('dist/', '')}');\n`);
}
for (const name of readdirSync('dist').filter((each) => each.endsWith('.d.ts'))) {
  const declarations = readFileSync(join('dist', name), 'utf8').replace(/(['"]\.\/[\w.-]+)\.js(['"])/g, '$1.cjs$2');
  writeFileSync(join('dist', name.replace(/ts$/, 'cts')), declarations);
}
