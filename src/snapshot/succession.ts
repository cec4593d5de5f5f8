import { groupBy } from '../common/group-by.js';
import { STATES } from './escape.js';
import { indentOf, isHeading } from './lines.js';

const REF = /\[e(\d+)\]/g;
const TRAIT_REF = /^\d+/gm;
const REF_AND_STATES = new RegExp(`\\[e\\d+\\](?: (?:${STATES})\\b)*| \\((?:bold|highlighted|dimmed|selected)\\)`, 'g');
/** The parts that the pages of a site have in common. */
const SITE_LANDMARK = /^ *(?:banner|navigation|complementary|contentinfo|search)(?: ".*")?$/;
/** So many like lines on one side of a control are more than two records have in common. */
const PASSAGE_LINES = 6;
const TITLE = /^ *# .*/gm;

/** What tells a control from others, besides its name: its destination, the text of its row, its bar, or nothing. */
export type Anchor = 'link' | 'row' | `bar${number}` | 'none';

/** A whole reading of a document, as plain JSON. It outlasts the document. */
export interface PageMemory {
  url: string;
  text: string;
  /** A line for each control: its ref, its anchor, and a hash of its role, name, destination and row. */
  traits: string;
}

export interface Circumstances {
  isGone(ref: number): boolean;
  isFresh(ref: number): boolean;
  /** `reload` and `load` bring a new document. */
  change: 'redraw' | 'reload' | 'load';
  /** Whether a fresh control is part of a form that has redrawn itself in answer to a choice. */
  isInAnsweringForm(ref: number): boolean;
}

/** A control that has been drawn again. */
export interface Succession {
  old: number;
  fresh: number;
  /** The text around it has changed, so a call that was planned before this reading must not reach it. */
  needsReading?: boolean;
}

interface Described {
  ref: number;
  anchor: Anchor;
  signature: string;
  /** The page's titles, and the nearest heading above it. */
  headings: string;
  /** Stands for all the text that leads up to it, from the last control that has stayed. */
  lead: number;
  /** The text that follows it, as far as the next control. */
  trail: string;
  /** Its line, with so many before it and after it. */
  passage(before: number, after: number): string;
  isInSiteLandmark: boolean;
  hasTwin: boolean;
}

/**
 * Pairs the controls that a page has thrown away with those that are plainly the same. Either all that leads up to a control
 * reads as before, or it is the only one of its kind and has an anchor. At another address only links and the controls of
 * the site's landmarks qualify, since "Delete" on the page of one order is not "Delete" on the page of the next.
 */
export function findSuccessions(before: PageMemory, now: PageMemory, circumstances: Circumstances): Succession[] {
  const { change, isGone, isFresh, isInAnsweringForm } = circumstances;
  const alike = pairsOfSameText(before, now);
  if (alike) return alike.filter(({ old, fresh }) => isGone(old) && isFresh(fresh));
  const leads = new Map<string, number>();
  const gone = new Set(describe(before, isGone, leads));
  const fresh = new Set(gone.size > 0 ? describe(now, isFresh, leads) : []);
  // A page may keep the state of its form in the query.
  const place = (url: string): string =>
    (change === 'redraw' ? url.replace(/\?[^#]*/, '') : url).replace(/#(?![/!]).*/, '');
  const isSamePlace = place(before.url) === place(now.url);

  const found: Succession[] = [];
  const pair = (keyOf: (control: Described) => string | false, needsReading?: boolean): void => {
    const olds = groupBy(gone, keyOf);
    for (const [key, successors] of groupBy(fresh, keyOf)) {
      const group = olds.get(key);
      if (group?.length !== successors.length) continue;
      for (const [at, old] of group.entries()) {
        const successor = successors[at] as Described;
        found.push({ old: old.ref, fresh: successor.ref, needsReading });
        gone.delete(old);
        fresh.delete(successor);
      }
    }
  };
  pair(({ anchor, signature, hasTwin, headings }) => {
    if (hasTwin || anchor === 'none') return false;
    if (anchor === 'link') return signature;
    if (anchor === 'row') return isSamePlace && `${signature} ${headings}`;
    return change === 'redraw' && `${signature} ${anchor}`;
  });
  pair(({ signature, lead, trail, headings, hasTwin, isInSiteLandmark }) => {
    const key = `${signature} ${lead} ${hasTwin ? trail : ''}`;
    return isInSiteLandmark ? key : isSamePlace && `${key} ${headings}`;
  });
  if (change !== 'redraw')
    pair(({ anchor, signature, passage }) => anchor === 'link' && `${signature} ${passage(0, 0)}`);
  if (!isSamePlace) return found;
  if (change === 'reload') pair(({ signature, hasTwin }) => !hasTwin && signature, true);
  else if (change === 'load') {
    // A form has been sent, and the server has answered with the same page.
    for (const [before, after] of [
      [PASSAGE_LINES, 0],
      [0, PASSAGE_LINES],
    ] as const) {
      pair(({ signature, headings, passage }) => `${signature} ${headings} ${passage(before, after)}`, true);
    }
  } else {
    pair(
      (control) =>
        !control.hasTwin &&
        (gone.has(control) || isInAnsweringForm(control.ref)) &&
        `${control.signature} ${control.headings}`,
    );
  }
  return found;
}

/** The controls in order, if the page reads just as before. That is the usual redraw, and quick to see. */
function pairsOfSameText(before: PageMemory, now: PageMemory): Succession[] | undefined {
  const isSame = (part: 'text' | 'traits', refs: RegExp): boolean =>
    before[part].replace(refs, '') === now[part].replace(refs, '');
  if (before.url !== now.url || !isSame('traits', TRAIT_REF) || !isSame('text', REF)) return undefined;
  const [olds = [], news = []] = [before, now].map(({ traits }) => traits.match(TRAIT_REF) ?? []);
  return olds.map((old, at) => ({ old: Number(old), fresh: Number(news[at]) }));
}

export function withRefsReplaced(text: string, successions: Succession[]): string {
  const olds = new Map(successions.map(({ old, fresh }) => [fresh, old]));
  return text.replace(REF, (_, ref) => `[e${olds.get(Number(ref)) ?? ref}]`);
}

/** The controls that `isWanted` picks, in order. `leads` numbers the texts that lead up to them, alike for both readings. */
function describe(
  { text, traits }: PageMemory,
  isWanted: (ref: number) => boolean,
  leads: Map<string, number>,
): Described[] {
  const counts = new Map<string, number>();
  const wanted = new Map<number, { anchor: Anchor; signature: string }>();
  for (const line of traits ? traits.split('\n') : []) {
    const [ref, anchor, signature = ''] = line.split(' ');
    counts.set(signature, (counts.get(signature) ?? 0) + 1);
    if (isWanted(Number(ref))) wanted.set(Number(ref), { anchor: anchor as Anchor, signature });
  }
  if (wanted.size === 0) return [];

  const plain = (line: string): string => line.replace(REF_AND_STATES, '').trim();
  const numberOf = (key: string): number => leads.get(key) ?? leads.set(key, leads.size + 1).size;
  const titles = text.match(TITLE)?.map(plain).join('\n') ?? '';
  const described: Described[] = [];
  let last: Described[] = [];
  let section = { lead: 0, heading: '' };
  let landmark: { indent: number; outer: typeof section } | undefined;
  const lines = text.split('\n');
  for (const [at, line] of lines.entries()) {
    if (landmark && indentOf(line) <= landmark.indent) [section, landmark, last] = [landmark.outer, undefined, []];
    if (!landmark && SITE_LANDMARK.test(line)) {
      [landmark, section, last] = [{ indent: indentOf(line), outer: section }, { lead: 0, heading: '' }, []];
    }
    // These lines are ours, and say nothing of what the page is about.
    if (line.startsWith('… ') || line.startsWith('scrollable "page"')) continue;
    if (isHeading(line)) section.heading = plain(line);
    const refs = line.includes('[e') ? Array.from(line.matchAll(REF), (match) => Number(match[1])) : [];
    const hasStayed = refs.length > 0 && !refs.some((ref) => wanted.has(ref));
    section.lead = numberOf(hasStayed ? `e${refs[0]}` : `${section.lead} ${plain(line)}`);
    if (refs.length > 0) last = [];
    else for (const control of last) control.trail += plain(line);
    for (const ref of refs) {
      const { anchor, signature } = wanted.get(ref) ?? {};
      if (!anchor || !signature) continue;
      const headings = `${titles}\n${section.heading}`;
      const hasTwin = counts.get(signature) !== 1;
      last.push({
        ref,
        anchor,
        signature,
        headings,
        lead: section.lead,
        trail: '',
        passage: (before, after) =>
          at < before || at + after >= lines.length
            ? `${ref}`
            : lines
                .slice(at - before, at + after + 1)
                .map(plain)
                .join('\n'),
        isInSiteLandmark: !!landmark,
        hasTwin,
      });
    }
    if (refs.length > 0) described.push(...last);
  }
  return described;
}
