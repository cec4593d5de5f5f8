/** What the policy says about a call, and why. */
export interface Decision {
  effect: 'allow' | 'ask' | 'deny';
  /** A sentence for a person or a model. */
  reason: string;
  /** The setting that decided, such as `mode: plan` or `network.deniedDomains: *.example.com`. */
  rule: string;
}

export function allow(rule: string, reason: string): Decision {
  return { effect: 'allow', reason, rule };
}

export function ask(rule: string, reason: string): Decision {
  return { effect: 'ask', reason, rule };
}

export function deny(rule: string, reason: string): Decision {
  return { effect: 'deny', reason, rule };
}

/** A decision with what the session needs beside it: whether a denial is the mode's or a command rule's. */
export interface Verdict extends Decision {
  isByRule?: boolean;
}

export function denyByRule(rule: string, reason: string): Verdict {
  return { ...deny(rule, reason), isByRule: true };
}
