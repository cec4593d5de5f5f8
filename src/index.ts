export type { ConsoleLevel } from './browser/collectors/console-log.js';
export type { BrowserOptions } from './browser/launch/options.js';
export type { LiveView, LiveViewOptions } from './browser/live-view/live-view.js';
export type { Limits } from './browser/tab/environment.js';
export type { PageEvent } from './browser/tab/event-log.js';
export { ToolFailure, type ToolFailureOptions } from './common/failure.js';
export type { LiveBox, LiveFrame, LiveInput, LivePrompt } from './common/live-view-protocol.js';
export type { Locale, Localized, ToolImage, ToolResult, ToolStatus } from './common/result.js';
export type { ExportedTest } from './export/test-source.js';
export type { Finding } from './inspect/checks/findings.js';
export type { ConsoleData, ConsoleEntry } from './inspect/console-report.js';
export type { ComponentSite } from './inspect/element/component.js';
export type { ElementData, StyleDeclaration, StyleRule, StyleTrace } from './inspect/element/inspect-element.js';
export type { NetworkData, NetworkEntry } from './inspect/network-report.js';
export type { SourcePlace } from './inspect/sources/place.js';
export type { McpClient } from './mcp/client/server.js';
export { type McpTools, type McpToolsOptions, mcpTools } from './mcp/client/source.js';
export type { ElementBox } from './page/calls/inspect.js';
export type { FindingKind } from './page/checks/protocol.js';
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
export type { ConfirmAdapter, ConfirmAnswer, ConfirmRequest } from './session/approvals/approvals.js';
export type { Grant, GrantOptions, GrantScope, Permissions } from './session/approvals/permissions.js';
export { BrowserSession, type PageInfo } from './session/browser-session.js';
export type { Modules } from './session/modules.js';
export type { SessionOptions } from './session/options.js';
export type { PickOptions } from './session/pick-element.js';
export type { CallOptions } from './session/pipeline/pipeline.js';
export { ToolError } from './session/pipeline/results.js';
export type { ToolInfo } from './session/pipeline/tool-registry.js';
export type { SessionEvents } from './session/services.js';
export type { OkResult, PageResult } from './session/typed-calls.js';
export { type SnapshotChange, SnapshotDiffer } from './snapshot/differ.js';
export type { StorageAdapter } from './storage/adapter.js';
export { checkStorageAdapter } from './storage/conformance.js';
export { encryptedStorage } from './storage/encrypted.js';
export { StorageError } from './storage/errors.js';
export { fileStorage } from './storage/file.js';
export { memoryStorage } from './storage/memory.js';
export type { DataStorage } from './storage/scope.js';
export type { CheckData } from './tools/check-page.js';
export type { PageList } from './tools/list-browser-pages.js';
export type { PreviewData } from './tools/open-local-preview.js';
export type { StepsData } from './tools/run-steps.js';
export type { ScreenshotData } from './tools/screenshot-page.js';
export type { CodeData } from './tools/shared/code-report.js';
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
