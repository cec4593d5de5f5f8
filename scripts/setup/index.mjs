import { ensureBrowser } from './browser.mjs';
import { ensureBuild } from './build.mjs';
import { ensureDependencies } from './dependencies.mjs';
import { ensureExtras } from './extras.mjs';
import { fail } from './shell.mjs';

/** Takes a checkout from only Node and npm to built, skipping each step that is done. Returns the missing extras. */
export async function setUp(extras) {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) fail(`Node 20.19 or newer is needed. This is ${process.version}.`);
  ensureDependencies();
  await ensureBrowser();
  const missing = ensureExtras(extras);
  ensureBuild();
  return missing;
}
