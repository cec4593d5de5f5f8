export { ToolFailure, type ToolFailureOptions } from './common/failure.js';
export type { Locale, Localized, ToolImage, ToolResult, ToolStatus } from './common/result.js';
export type { StorageAdapter } from './storage/adapter.js';
export { memoryStorage } from './storage/memory.js';
