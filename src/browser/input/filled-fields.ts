import { denial } from '../../common/failure.js';
import { capture } from '../read/capture.js';
import type { Operation } from '../tab/operation.js';

const WHOLE_VALUE = /\[\s*value\s*=\s*(?:"[^"'[\]@\\]*"|'[^"'[\]@\\]*'|[\w-]+)\s*\]/gi;
/** In CSS, where an escape could spell the name, and in XPath. */
const VALUE_ATTRIBUTE = /\[[^[\]=]*(?:value|\\)[^[\]=]*=|@\s*(?:value|\*|node)|attribute\s*::/i;

/** Whether a protected field in any frame that has been read holds a value. */
export async function hasFilledProtectedField(operation: Operation): Promise<boolean> {
  const { environment, page } = operation.tab;
  if (!environment.protectsFields()) return false;
  const { worlds } = await operation.link();
  const known = (): typeof worlds.children => worlds.children.filter(({ isLost }) => !isLost);
  if (page.frames().length - 1 > known().length) await capture(operation);
  const holds = await operation.inMain((main) =>
    Promise.all([main, ...known()].map((world) => operation.call(world, 'holdsProtectedValue'))),
  );
  return holds.includes(true);
}

/** React copies what is typed into the `value` attribute, so `[value^=a]`, `[value^=ab]`, … would spell a password out. */
export async function requireNoProbe(operation: Operation, selector: string): Promise<void> {
  if (!VALUE_ATTRIBUTE.test(selector.replace(WHOLE_VALUE, '')) || !(await hasFilledProtectedField(operation))) return;
  throw denial(
    'protected_field',
    'A password or payment-card field is filled, so a selector cannot test part of a value. Use a ref.',
  );
}
