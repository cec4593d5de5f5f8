export type { Guards } from './guards.js';
export type { Outcome } from './outcome.js';
export type { Run } from './run.js';
export { Sandbox } from './sandbox.js';
