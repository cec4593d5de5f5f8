// Usage: node scripts/setup.mjs [name of an extra package]...
import { EXTRAS } from './setup/extras.mjs';
import { setUp } from './setup/index.mjs';

await setUp(EXTRAS.filter(({ name }) => process.argv.includes(name)));
