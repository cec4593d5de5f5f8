/** The states that a page gives to a whole region at once, in the order in which a reading writes them. */
export const SWEEPING_STATES = ['disabled', 'inert'] as const;
export type SweepingState = (typeof SWEEPING_STATES)[number];

/** Every control of some lines has gained a state, or has lost it. */
export interface Restatement {
  state: SweepingState;
  isGained: boolean;
}

const STRING = '"(?:\\\\.|[^"\\\\])*"';
const EARLIER =
  'protected filled|protected empty|checked|mixed|pressed|selected|playing|active|expanded|collapsed|current|required|readonly|invalid';
const UP_TO = (others: string): string => `(\\[e\\d+\\](?: type=[\\w-]+| value=${STRING}| (?:${others})\\b)*)`;
const PATTERNS: Record<SweepingState, RegExp> = {
  disabled: new RegExp(`${UP_TO(EARLIER)}(?: disabled\\b)?`, 'g'),
  inert: new RegExp(`${UP_TO(`${EARLIER}|disabled`)}(?: inert\\b)?`, 'g'),
};

export function restate(line: string, { state, isGained }: Restatement): string {
  return line.replace(PATTERNS[state], isGained ? `$1 ${state}` : '$1');
}
