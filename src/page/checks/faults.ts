import type { ComposedTree } from '../composed-tree.js';
import { labelOf } from '../element-label.js';
import type { FindingKind, Problem } from './protocol.js';

/** A problem while it is still in the page, with its elements. */
export interface Fault {
  kind: FindingKind;
  element: Element;
  order: number;
  severity: number;
  other?: Element;
  numbers?: Record<string, number>;
  detail?: string;
  /** What its repeats share. By default, the tags and classes of the element and its parent. */
  group?: string;
  cause?: { element: Element; property: string };
}

const MAX_PER_GROUP = 20;
const MAX_GROUPS_PER_KIND = 40;

/** Names the elements that the page's author wrote, and leaves out what only repeats another fault. */
export function tidy(faults: readonly Fault[]): Fault[] {
  const covered = new Set(faults.filter(({ kind }) => kind === 'covered').map(({ element }) => element));
  const offScreen = faults.filter(({ kind }) => kind === 'offscreen');
  return faults
    .filter(({ kind, element }) => kind !== 'clipped' || !offScreen.some((fault) => fault.element.contains(element)))
    .filter(({ kind, other }) => !(kind === 'overlap' && other && covered.has(other)))
    .map((fault) => ({ ...fault, element: hostOfSlot(fault.element), other: fault.other && hostOfSlot(fault.other) }));
}

/** Text that a slot draws was written in the component's tag. */
function hostOfSlot(element: Element): Element {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes({ flatten: true }) : [];
  return slotted.find((node) => node instanceof Text && node.data.trim())?.parentElement ?? element;
}

/** The faults as Node gets them: one for each element and kind, with large groups cut short. */
export function toProblems(faults: readonly Fault[], firstId: number, tree: ComposedTree): Problem[] {
  const kinds = new Map<FindingKind, Map<string, { sent: Problem[]; elements: Set<Element> }>>();
  for (const [index, fault] of faults.entries()) {
    const { kind, element, other, order, severity, numbers = {}, detail = '' } = fault;
    const group = fault.group ?? `${signatureOf(element.parentElement)}>${signatureOf(element)}`;
    const groups = kinds.get(kind) ?? new Map();
    if (!groups.has(group) && groups.size >= MAX_GROUPS_PER_KIND) continue;
    const members = groups.get(group) ?? { sent: [], elements: new Set() };
    kinds.set(kind, groups.set(group, members));
    if (members.elements.has(element)) continue;
    members.elements.add(element);
    const last = members.sent[MAX_PER_GROUP - 1];
    if (last) {
      last.count++;
      continue;
    }
    const labels = { element: labelOf(element, tree), other: other && labelOf(other, tree) };
    const place = { id: firstId + index, path: pathOf(element, tree), order };
    members.sent.push({ kind, ...labels, ...place, numbers, detail, severity, group, count: 1 });
  }
  return [...kinds.values()].flatMap((groups) => [...groups.values()].flatMap(({ sent }) => sent));
}

/** Without digits, which tell one row from the next. */
function signatureOf(element: Element | null): string {
  if (!element) return '';
  return `${element.localName}#${element.getAttribute('id') ?? ''}.${element.classList}`.replace(/\d+/g, '');
}

function pathOf(element: Element, tree: ComposedTree): string {
  const step = (each: Element): string => {
    let index = 0;
    for (let before = each.previousElementSibling; before; before = before.previousElementSibling) {
      if (before.localName === each.localName) index++;
    }
    return each.localName + index;
  };
  return [...tree.lineage(element)].map(step).join('<');
}
