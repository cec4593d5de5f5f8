import { clip } from '../../common/text.js';
import type { ElementLabel } from '../../page/element-label.js';
import type { Handle } from '../../page/protocol.js';
import { inertLine } from '../../snapshot/escape.js';
import { formatControl } from '../../snapshot/lines.js';
import type { IsolatedWorld } from '../frames/isolated-world.js';
import type { Operation } from '../tab/operation.js';
import type { Tab } from '../tab/tab.js';

const MAX_SELECTOR = 50;
const MAX_TEXT = 40;

/** `p.note "per month" [e9]`. It is redacted before it is cut, since a cut could halve a secret. */
export function formatElement({ environment }: Tab, { selector, text }: ElementLabel, ref?: number): string {
  const { redactor } = environment;
  return formatControl(
    inertLine(clip(redactor.text(selector), MAX_SELECTOR)),
    clip(redactor.text(text), MAX_TEXT),
    ref,
  );
}

/** Names elements that may be no controls, each with a ref. One that has left the page is left out. */
export async function nameElements(operation: Operation, world: IsolatedWorld, handles: Handle[]): Promise<string[]> {
  const { tab } = operation;
  const labels = await tab.refs.number(world, (numbering) => operation.call(world, 'labels', numbering, handles));
  tab.snapshots.recordSighting(tab.refs.serial, new Set(labels.map(({ ref }) => ref)));
  return labels.map((label) => formatElement(tab, label, label.ref));
}
