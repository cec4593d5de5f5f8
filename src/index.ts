export type { McpClient } from './adapters/mcp-source/server.js';
export { type McpTools, type McpToolsOptions, mcpTools } from './adapters/mcp-source/source.js';
export type { Limits } from './browser/environment.js';
export type { PageEvent } from './browser/event-log.js';
export type { LiveInput } from './browser/host/hands.js';
export type { BrowserOptions } from './browser/host/options.js';
export type { LiveFrame, LiveView, LiveViewOptions } from './browser/live-view.js';
export { ToolFailure, type ToolFailureOptions } from './common/failure.js';
export type { Locale, Localized, ToolImage, ToolResult, ToolStatus } from './common/result.js';
export {
  type BrowserAccess,
  type Decision,
  type Mode,
  type PolicyConfig,
  PolicyEngine,
  type PolicyOptions,
  type PolicyRequest,
  parseSettings,
  type Settings,
} from './policy/index.js';
export type { Secret } from './policy/secrets.js';
export { PreviewManager } from './preview/preview-manager.js';
export { swapStyles } from './preview/swap-styles.js';
export type {
  FallbackCode,
  Preview,
  PreviewChange,
  PreviewEvents,
  PreviewManagerOptions,
  PreviewOpenOptions,
  PreviewOptions,
  PreviewPolicy,
  PreviewProblem,
  PreviewProgress,
} from './preview/types.js';
export type { ActivityEvent } from './session/activity.js';
export { summarizeActivity } from './session/activity-summary.js';
export { BrowserSession, type PageInfo } from './session/browser-session.js';
export type { Modules } from './session/modules.js';
export type { SessionOptions } from './session/options.js';
export type { SessionEvents } from './session/parts.js';
export type { Grant, GrantOptions, GrantScope, Permissions } from './session/permissions.js';
export type { CallOptions } from './session/pipeline.js';
export type { ConfirmAdapter, ConfirmAnswer, ConfirmRequest } from './session/questions.js';
export type { ToolInfo } from './session/registry.js';
export { ToolError } from './session/results.js';
export type { OkResult, PageResult } from './session/typed-calls.js';
export { type SnapshotChange, SnapshotDiffer } from './snapshot/differ.js';
export type { StorageAdapter } from './storage/adapter.js';
export { checkStorageAdapter } from './storage/conformance.js';
export { StorageError } from './storage/errors.js';
export { fileStorage } from './storage/file.js';
export { memoryStorage } from './storage/memory.js';
export type { DataStorage } from './storage/scope.js';
export type { CodeData } from './tools/code/code-report.js';
export type { PageList } from './tools/list-browser-pages.js';
export type { PreviewData } from './tools/preview/open-local-preview.js';
export type { PageData, WaitingDialog } from './tools/shared/report.js';
export type { ToolReturn } from './tools/tool.js';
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
