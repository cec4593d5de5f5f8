import { digest } from '../common/digest.js';
import type { Outcome } from './findings.js';
import type { VerifyFinding } from './types.js';
import type { VerifyRequest } from './verifier.js';

/** Findings that are accepted together, since a baseline is of a whole flow or route. Show its texts as plain text. */
export interface VerifyChange {
  /** For `acceptChange`. It stays the same for as long as the findings do. */
  id: string;
  findings: VerifyFinding[];
  /** Base64 PNGs of the first place of each finding. A step that could not be made has none. */
  pictures: { place: string; before?: string; after?: string }[];
  /** False against a commit, and for a flow that no longer replays and must be recorded again. */
  canAccept: boolean;
}

interface Pending extends Outcome {
  base: string | undefined;
}

/** The changes that `verify` has found and that still stand, over all its runs. */
export class Review {
  readonly #onChange: () => void;
  #pending: Pending[] = [];

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** A run of some flows or routes says nothing of the others. */
  note(outcomes: Outcome[], { flows, routes, base, accept }: VerifyRequest): void {
    const checked = new Set(outcomes.filter(({ status }) => status !== 'not covered').map(nameOf));
    const others = flows || routes ? this.#pending.filter((outcome) => !checked.has(nameOf(outcome))) : [];
    const changed = outcomes.filter((outcome) => outcome.status === 'changed' && (!accept || isBrokenFlow(outcome)));
    this.#pending = [...others, ...changed.map((outcome) => ({ ...outcome, base }))];
    this.#onChange();
  }

  async changes(redact: (text: string) => string): Promise<VerifyChange[]> {
    const { findingsOf, placeOf } = await import('./findings.js');
    return groupsOf(this.#pending).map((group) => {
      const findings = findingsOf(group);
      const pictures = group.flatMap(({ scenario, differences, baseline, run }) =>
        [...new Set(differences.map(({ step }) => step))].map((step) => ({
          place: placeOf(scenario, step),
          before: baseline?.steps[step]?.appearance?.png,
          after: run?.steps[step]?.appearance?.png,
        })),
      );
      return {
        id: idOf(group),
        findings: findings.map(({ kind, places, lines }) => ({
          kind,
          places: places.map(redact),
          lines: lines.map(redact),
        })),
        pictures: pictures
          .filter(({ place, before, after }) => (before ?? after) && findings.some(({ places }) => places[0] === place))
          .map((picture) => ({ ...picture, place: redact(picture.place) })),
        canAccept: group.every(canAccept),
      };
    });
  }

  /** What must be verified to accept a change, if it still stands. */
  find(id: string): { flows: string[]; routes?: string[]; canAccept: boolean } | undefined {
    const group = groupsOf(this.#pending).find((each) => idOf(each) === id);
    if (!group) return undefined;
    const [flows = [], routes = []] = ['flow', 'route'].map((kind) =>
      group.flatMap(({ scenario }) => (scenario.kind === kind ? scenario.name : [])),
    );
    return { flows, ...(routes.length > 0 && { routes }), canAccept: group.every(canAccept) };
  }
}

function nameOf({ scenario }: Outcome): string {
  return `${scenario.kind} ${scenario.name}`;
}

function isBrokenFlow({ scenario, run }: Outcome): boolean {
  return scenario.kind === 'flow' && run?.failure !== undefined;
}

function canAccept(outcome: Pending): boolean {
  return outcome.base === undefined && !isBrokenFlow(outcome);
}

/** Flows and routes that share a finding go together, and so do the routes of two apps that share a path. */
function groupsOf(outcomes: Pending[]): Pending[][] {
  const tiesOf = (outcome: Pending): string[] => [
    nameOf(outcome),
    ...outcome.differences.map(({ kind, key }) => `${kind} ${key}`),
  ];
  let groups: Pending[][] = [];
  for (const outcome of outcomes) {
    const ties = new Set(tiesOf(outcome));
    const tied = groups.filter((group) => group.flatMap(tiesOf).some((tie) => ties.has(tie)));
    groups = [...groups.filter((group) => !tied.includes(group)), [...tied.flat(), outcome]];
  }
  return groups;
}

/** A text's key tells only of its first line. Numbers are left out, since times differ from run to run. */
function idOf(group: Outcome[]): string {
  const facts = group.flatMap((outcome) =>
    outcome.differences.map(({ kind, key, lines }) =>
      [nameOf(outcome), kind, key, kind === 'text' && lines.join().replace(/\d+/g, '0')].join(),
    ),
  );
  return digest([...new Set(facts)].sort().join('\n')).slice(0, 16);
}
