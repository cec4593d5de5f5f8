import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { createPatch } from 'diff';

/** Writes generated files, or with `--check` fails on those that differ and names `command` as the cure. */
export function writeOrCheck(files: Map<string, string>, command: string): void {
  for (const [path, text] of files) {
    const current = existsSync(path) ? readFileSync(path, 'utf8').replaceAll('\r\n', '\n') : '';
    if (current === text) continue;
    if (process.argv.includes('--check')) {
      console.error(`${createPatch(path, current, text)}\n${path} is out of date. Run "${command}" and commit it.`);
      process.exitCode = 1;
    } else {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      console.log(`Wrote ${path}`);
    }
  }
}
