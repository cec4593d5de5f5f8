import { getOrInsert } from '../common/get-or-insert.js';
import { clip, count } from '../common/text.js';
import { inertLine, UNCHANGED } from '../snapshot/escape.js';
import type { Baseline } from './compare/baseline.js';
import { DIFFERENCE_KINDS, type Difference, idOf } from './compare/differences.js';
import { asSavedControl } from './flows/controls.js';
import type { Scenario } from './flows/flow.js';
import type { Replay } from './replay/replay.js';
import type { Checked, VerifyData, VerifyFinding } from './types.js';

const SHOWN = { findings: 15, lines: 6, lineChars: 240, places: 3 };
const CRASH = /^uncaught|^console error: \w*Error|^the page does not|^request failed.* HTTP 5/;

/** A scenario, with all that a report shows of it. */
export interface Outcome extends Pick<Checked, 'status'> {
  scenario: Scenario;
  differences: Difference[];
  baseline?: Baseline;
  run?: Replay;
}

/** Such as `click button "Pay"`. */
export function describeStep({ tool, args }: Scenario['steps'][number]): string {
  const control = args.ref ?? args.fromRef;
  const subject = control
    ? asSavedControl(control).control
    : (args.selector ?? args.url ?? args.key ?? args.type ?? args.device);
  return [tool.replace(/_(?:in_)?(?:element|page)$/, '').replace('_', ' '), subject].filter(Boolean).join(' ');
}

export function placeOf({ kind, name, steps, setup }: Scenario, at: number): string {
  if (kind === 'route') return at > 0 ? `${name} on a phone` : name;
  const step = at < 0 ? setup.at(at) : steps[at];
  return `${name}, ${at < 0 ? 'in the flow that it begins with' : `step ${at + 1}`}${step ? ` (${describeStep(step)})` : ''}`;
}

/** What is wrong with a page whatever it was like before: it throws, its document fails, or a step cannot be made. */
export function obviousFaults({ steps, failure }: Pick<Replay, 'steps' | 'failure'>): Difference[] {
  const ofSteps = steps.flatMap(({ facts, details }, step) =>
    facts.errors
      .filter(
        (fact) =>
          /^uncaught|^the page does not|^request failed.* HTTP 5/.test(fact) ||
          fact.includes(` ${facts.url[0]} HTTP 4`),
      )
      .map((fact): Difference => ({ kind: 'errors', step, lines: [details[fact] ?? fact], key: fact })),
  );
  return failure
    ? [{ kind: 'step', step: failure.step, lines: [failure.reason], key: failure.reason }, ...ofSteps]
    : ofSteps;
}

/** One finding for each change, however many steps show it, the worst first. */
export function findingsOf(outcomes: Pick<Outcome, 'scenario' | 'differences'>[]): VerifyFinding[] {
  const byKey = new Map<string, VerifyFinding>();
  for (const { scenario, differences } of outcomes) {
    const told = new Set<string>();
    for (const difference of withoutConsequences(differences)) {
      const { kind, lines, step } = difference;
      const id = idOf(difference);
      const finding = getOrInsert(byKey, id, () => ({ kind, places: [], lines }));
      // What a step changed stays changed in the steps after it.
      if (!told.has(id)) finding.places.push(placeOf(scenario, step));
      told.add(id);
    }
  }
  return [...byKey.values()].sort((a, b) => DIFFERENCE_KINDS.indexOf(a.kind) - DIFFERENCE_KINDS.indexOf(b.kind));
}

/** A page that has crashed differs in every way from then on. The report still has all of that. */
function withoutConsequences(differences: Difference[]): Difference[] {
  const crash = differences.find(({ kind, key }) => kind === 'errors' && CRASH.test(key));
  return differences.filter(({ kind, step }) => !crash || step < crash.step || kind === 'step' || kind === 'errors');
}

export function linesOf(findings: VerifyFinding[]): string[] {
  let lastHeading = '';
  const lines = findings.slice(0, SHOWN.findings).flatMap(({ kind, places, lines: all }) => {
    const more = places.length > SHOWN.places ? ` and ${count(places.length - SHOWN.places, 'other place')}` : '';
    const heading = inertLine(places.slice(0, SHOWN.places).join('; ') + more);
    const cut = fromFirstChange(all);
    const shown = cut.length > SHOWN.lines ? [...bothSides(cut), `… ${count(cut.length, 'line')} in all`] : cut;
    const body = shown.map(
      (line) => `  ${kind === 'fixed' ? 'gone: ' : ''}${clip(line.replace(/\s/g, ' '), SHOWN.lineChars)}`,
    );
    const isRepeat = heading === lastHeading;
    lastHeading = heading;
    return isRepeat ? body : [heading, ...body];
  });
  return findings.length > SHOWN.findings
    ? [...lines, `… and ${count(findings.length - SHOWN.findings, 'lesser finding')}`]
    : lines;
}

/** A long line is clipped, so what it shares with the line that took its place is left out at the start. */
function fromFirstChange(lines: string[]): string[] {
  const half = lines.length / 2;
  return lines.map((line, at) => {
    const other = lines[(at + half) % lines.length] ?? '';
    if (line[0] === other[0] || line.length <= SHOWN.lineChars) return line;
    const start = line.split('').findIndex((char, index) => index > 0 && char !== other[index]) - SHOWN.lineChars / 4;
    return start > 2 ? `${line[0]} …${line.slice(start)}` : line;
  });
}

function bothSides(lines: string[]): string[] {
  return ['-', '+'].flatMap((sign) => lines.filter((line) => line.startsWith(sign)).slice(0, SHOWN.lines / 2));
}

/** Our own words on a run, with no text from a page. */
export function summaryOf({ flows, routes, changed, findings }: VerifyData, base: string | undefined): string {
  const share = (all: Checked[], noun: string): string[] => {
    const compared = all.filter(({ status }) => status === 'unchanged' || status === 'changed');
    const same = compared.filter(({ status }) => status === 'unchanged').length;
    return compared.length === 0 ? [] : [`${changed ? `${same} of ` : ''}${count(compared.length, noun)}`];
  };
  const shares = [...share(flows, 'flow'), ...share(routes, 'route')];
  const fresh = [...flows, ...routes].filter(({ status }) => status === 'new').length;
  return [
    changed && `${count(findings.length, 'change')} found.`,
    shares.length > 0 && `Unchanged${base ? ` against ${base}` : ''}: ${shares.join(' and ')}.`,
    fresh > 0 && `Not compared: ${count(fresh, 'route')} with no baseline${base ? '' : ', which was taken now'}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function verdictOf({ flows, routes, changed }: VerifyData): string {
  return !changed && [...flows, ...routes].every(({ status }) => status === 'unchanged') ? UNCHANGED : '';
}
