import type { ElementHandle, Frame, Locator } from 'playwright-core';
import { invalidCall, messageOf, ToolFailure } from '../../common/failure.js';
import { count, firstLine } from '../../common/text.js';
import type { Field, Handle } from '../../page/protocol.js';
import { type ControlName, findControls, parseControl, similarControls } from '../../snapshot/find-control.js';
import { refsIn } from '../../snapshot/lines.js';
import type { Sighting } from '../../snapshot/view.js';
import { ContextDestroyed, type IsolatedWorld, undefinedIfGone } from '../frames/isolated-world.js';
import { capture } from '../read/capture.js';
import type { TracedTarget } from '../tab/action-trace.js';
import type { Operation } from '../tab/operation.js';
import { requireNoProbe } from './filled-fields.js';
import { traceTarget } from './locator.js';

export const REF = /^\[?\s*(?:ref\s*=\s*|@)?e(\d{1,9})\s*\]?$/i;
export const REF_EXPECTED = 'must look like "e4", from a snapshot. For a selector, use selector';
const LISTED_MATCHES = 10;
/** How long a selector that matches nothing is given, in case the page is about to add its element. */
const APPEAR_MS = 700;
/** An answer that is no older than this is as good as one that is asked for now. */
const FRESH_MS = 3;
const REF_ATTRIBUTE = 'data-tabwarden-ref';

export interface TargetArguments {
  ref?: string;
  selector?: string;
}

/** An element in one of the page's frames. */
export interface Target {
  world: IsolatedWorld;
  handle: Handle;
  /** How the result names it. It holds no text from the page. */
  label: string;
  /** For `fieldOf`. */
  field?: Field;
  /** How an exported test finds it. */
  traced?: TracedTarget;
}

interface Picks {
  total: number;
  targets: { world: IsolatedWorld; handle: Handle; visible: boolean }[];
}

/**
 * The element that a ref or selector names. With `verify`, as for an action, a ref must still be what the model was
 * shown, and the element's locator is recorded.
 */
export async function findTarget(
  operation: Operation,
  { ref, selector }: TargetArguments,
  verify = true,
): Promise<Target> {
  const name = ref ?? selector ?? '';
  const target = await (ref ? byRef(operation, ref) : bySelector(operation, name));
  if (!verify) return target;
  const { targets } = operation.trace;
  const { world, handle } = target;
  const traceAndVerify = async (): Promise<Target> => {
    const queries = [
      ['locateForAction', handle],
      ['field', handle, true],
    ] as const;
    const [place, field, isAsShown = true] = await (ref
      ? operation.callAll(world, ...queries, ['verify', handle, sightingOf(operation, handle)])
      : operation.callAll(world, ...queries));
    if (!isAsShown) throw notAsShown(target);
    const answeredAt = performance.now();
    const traced = targets.get(name) ?? (await traceTarget(operation, world, place, field).catch(undefinedIfGone));
    // Playwright's generator can take a while, and the check should be as near to the action as it can.
    const isFresh = performance.now() - answeredAt < FRESH_MS;
    if (ref && !isFresh) await requireAsShown(operation, target);
    if (traced) targets.set(name, traced);
    return isFresh ? { ...target, traced, field } : { ...target, traced };
  };
  const found = await traceAndVerify().catch(undefinedIfGone);
  if (found) return found;
  // The page may only have drawn the control again. A reading passes the ref on to the new element.
  await capture(operation);
  return traceAndVerify();
}

/** The field that the target stands for, as it was when the target was found a moment ago, or else as it is now. */
export async function fieldOf(operation: Operation, { world, handle, field }: Target): Promise<Field> {
  return field ?? operation.call(world, 'field', handle, true);
}

/** A Playwright locator for a ref. It marks the element with an attribute, since a locator needs a selector. */
export async function locatorFor(operation: Operation, ref: string): Promise<Locator> {
  const target = await byRef(operation, ref);
  const { world, handle, label } = target;
  await requireAsShown(operation, target);
  await operation.call(world, 'setAttribute', handle, REF_ATTRIBUTE, label);
  for (const frame of framesOf(operation)) {
    const locator = frame.locator(`[${REF_ATTRIBUTE}=${label}]`);
    if ((await operation.step(() => locator.count())) > 0) return locator;
  }
  throw new ToolFailure(
    'not_found',
    `${label} is in a closed shadow root, where code cannot reach. Use the other tools.`,
  );
}

/** Our hold on an element that Playwright holds. There is none on one in a hidden frame. */
export async function targetOf(
  operation: Operation,
  element: Pick<ElementHandle, 'dispatchEvent'>,
): Promise<Target | undefined> {
  const { targets } = await pick(operation, async (eventName) => {
    await operation.step(() => element.dispatchEvent(eventName));
    return 1;
  });
  return targets[0] && { ...targets[0], label: 'the element' };
}

async function byRef(operation: Operation, text: string): Promise<Target> {
  const { tab } = operation;
  const ref = Number(REF.exec(text)?.[1]);
  if (Number.isNaN(ref)) throw invalidCall(`ref ${REF_EXPECTED}.`);
  if (!tab.refs.wasIssued(ref)) {
    throw new ToolFailure('unknown_ref', `Page ${tab.id} has no ref e${ref}. Call read_page for its refs.`);
  }
  await operation.waitForNavigation();
  // The first reading of a new document passes on the refs of what it has in common with the last.
  if (tab.refs.worldOf(ref)?.isLost) await capture(operation);
  const world = tab.refs.worldOf(ref);
  if (!world || world.lineage().some(({ url }) => !tab.environment.mayShow(url)))
    throw new ContextDestroyed('document');
  return { world, handle: ref, label: `e${ref}` };
}

async function requireAsShown(operation: Operation, target: Target): Promise<void> {
  const { world, handle } = target;
  if (!(await operation.call(world, 'verify', handle, sightingOf(operation, handle)))) throw notAsShown(target);
}

function sightingOf({ tab, calledAt }: Operation, handle: Handle): Sighting {
  return tab.snapshots.sightingOf(handle, calledAt);
}

function notAsShown({ label }: Target): ToolFailure {
  const message = `${label} is no longer what you were shown, so nothing was done. Choose from the page as it is now.`;
  return new ToolFailure('stale_ref', message);
}

async function bySelector(operation: Operation, selector: string): Promise<Target> {
  await requireNoProbe(operation, selector);
  const end = performance.now() + Math.min(APPEAR_MS, operation.limits.actionTimeoutMs);
  const control = parseControl(selector);
  const find = (): Promise<Picks> => (control ? named(operation, control) : matches(operation, selector));
  let found = await find();
  while (found.total === 0 && performance.now() < end) {
    await operation.inMain((world) => operation.call(world, 'frame'));
    found = await find();
  }
  const visible = found.targets.filter((target) => target.visible);
  const candidates = visible.length > 0 ? visible : found.targets;
  const [only] = candidates;
  if (!only) {
    const content = control && similarControls(operation.tab.snapshots.latest?.text ?? '', control).join('\n');
    throw new ToolFailure('not_found', 'Nothing matches that selector. Call read_page, and use a ref.', { content });
  }
  if (candidates.length === 1 && found.total === found.targets.length) return { ...only, label: 'the element' };

  const lines: string[] = [];
  for (const { world, handle } of candidates.slice(0, LISTED_MATCHES)) {
    lines.push(
      ...(await operation.tab.refs.number(world, (numbers) => operation.call(world, 'list', numbers, [handle]))),
    );
  }
  const content = lines.join('\n');
  operation.tab.snapshots.recordSighting(operation.tab.refs.serial, refsIn(content));
  const which = visible.length > 0 ? 'visible ones' : 'ones';
  const listed = lines.length < found.total ? ` (the first ${lines.length} ${which} are listed)` : '';
  const matched = `The selector matches ${count(found.total, 'element')}${listed}, so nothing was done.`;
  throw new ToolFailure('ambiguous_selector', `${matched} Use the ref of the one you mean.`, { content });
}

/** What a fresh reading shows under that role and name. A dialog, a form or a table has no ref, and is found by its role. */
async function named(operation: Operation, control: ControlName): Promise<Picks> {
  const { text } = await capture(operation);
  const targets = findControls(text, control).flatMap((handle) => {
    const world = operation.tab.refs.worldOf(handle);
    return world ? { world, handle, visible: true } : [];
  });
  // A snapshot does not say which controls are in an overlay that has no role.
  for (const target of targets.length > 1 && text.startsWith('… the page is behind overlay') ? targets : []) {
    const aim = await operation.call(target.world, 'aim', target.handle, { purpose: 'reach', scroll: 'never' });
    target.visible = !('by' in aim);
  }
  if (targets.length > 0) return { total: targets.length, targets };
  return matches(operation, `role=${control.role}[name=${JSON.stringify(control.name)}s]`);
}

/** Looks in the top document, and in its frames only when that has no match. */
function matches(operation: Operation, selector: string): Promise<Picks> {
  return pick(operation, async (eventName) => {
    let total = 0;
    for (const frame of framesOf(operation)) {
      total += await operation.step(() => pointOut(frame, selector, eventName));
      if (total > 0 && !frame.parentFrame()) break;
    }
    return total;
  });
}

/** Gathers the elements on which `announce` dispatches the event, and of which it returns the number. */
async function pick(operation: Operation, announce: (eventName: string) => Promise<number>): Promise<Picks> {
  const { worlds } = await operation.link();
  const attempt = async (main: IsolatedWorld): Promise<Picks> => {
    const children = worlds.children.filter(({ isLost }) => !isLost);
    const [eventName = ''] = await Promise.all(
      [main, ...children].map((world) => operation.call(world, 'expectPicks')),
    );
    const found: Picks = { total: await announce(eventName), targets: [] };
    for (const world of [main, ...children]) {
      if (found.targets.length >= found.total) break;
      for (const each of await operation.call(world, 'takePicks')) found.targets.push({ world, ...each });
    }
    return found;
  };
  const found = await operation.inMain(attempt);
  if (found.total === found.targets.length || operation.tab.page.frames().length === 1) return found;
  // The element may be in a frame that has not been read yet.
  await capture(operation);
  return operation.inMain(attempt);
}

/** Playwright finds elements in the page's world. An event on each is how ours gets hold of them. */
function pointOut(frame: Frame, selector: string, eventName: string): Promise<number> {
  const announce = (elements: Element[], name: string): number => {
    for (let index = 0; index < elements.length && index < 500; index++) {
      elements[index]?.dispatchEvent(new Event(name, { composed: true }));
    }
    return elements.length;
  };
  return frame
    .locator(selector)
    .evaluateAll(announce, eventName)
    .catch((error: unknown) => {
      const reason = firstLine(messageOf(error)).replace(/^locator\.\w+: (?:\w*Error: )?/, '');
      if (!/selector|engine|pars|XPath|attribute/i.test(reason)) return 0;
      throw invalidCall(`selector is not valid Playwright syntax: ${reason}`);
    });
}

function framesOf({ tab }: Operation): Frame[] {
  const isOpen = (frame: Frame | null): boolean =>
    !frame || (frame.url() !== '' && tab.environment.mayShow(frame.url()) && isOpen(frame.parentFrame()));
  return tab.page.frames().filter(isOpen);
}
