// The part of the sandbox that is loaded on first use.
export type { Outcome } from './outcome.js';
export { Sandbox } from './sandbox.js';
