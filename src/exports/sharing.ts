export type { BrowserOptions } from '../browser/host/options.js';
export { fileStorage } from '../storage/file.js';
export type { DataStorage } from '../storage/scope.js';
