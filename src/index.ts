export type { Limits } from './browser/environment.js';
export type { PageEvent } from './browser/event-log.js';
export { ToolFailure, type ToolFailureOptions } from './common/failure.js';
export type { Locale, Localized, ToolImage, ToolResult, ToolStatus } from './common/result.js';
export * from './exports/host-tools.js';
export * from './exports/policy.js';
export * from './exports/preview.js';
export * from './exports/sharing.js';
export type { ActivityEvent } from './session/activity.js';
export { BrowserSession, type PageInfo } from './session/browser-session.js';
export type { SessionOptions } from './session/options.js';
export type { SessionEvents } from './session/parts.js';
export type { CallOptions } from './session/pipeline.js';
export type { ToolInfo } from './session/registry.js';
export { ToolError } from './session/results.js';
export type { OkResult, PageResult } from './session/typed-calls.js';
export { type SnapshotChange, SnapshotDiffer } from './snapshot/differ.js';
export type { StorageAdapter } from './storage/adapter.js';
export { memoryStorage } from './storage/memory.js';
export type { PageList } from './tools/list-browser-pages.js';
export type { PageData, WaitingDialog } from './tools/shared/report.js';
export {
  type ActivityKind,
  defineTool,
  type Question,
  type ToolContext,
  type ToolDefinition,
  type ToolEffect,
  type ToolHost,
  type ToolOutput,
  type ToolSource,
  type Touches,
} from './tools/tool.js';
