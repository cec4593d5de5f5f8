export type { Mode, PolicyOptions } from './config.js';
export type { Decision } from './decision.js';
export { PolicyEngine } from './engine.js';
export type { PolicyRequest } from './rules.js';
export { parseSettings, type Settings } from './settings.js';
