export type { LiveInput } from '../browser/host/hands.js';
export type { BrowserOptions } from '../browser/host/options.js';
export type { LiveFrame, LiveView, LiveViewOptions } from '../browser/live-view.js';
export { checkStorageAdapter } from '../storage/conformance.js';
export { StorageError } from '../storage/errors.js';
export { fileStorage } from '../storage/file.js';
export type { DataStorage } from '../storage/scope.js';
