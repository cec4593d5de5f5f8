export type { LiveView } from './browser/live-view/live-view.js';
export type { ActionRecord } from './browser/tab/action-record.js';
export type { Limits } from './browser/tab/environment.js';
export type { FailureCode } from './common/failure-codes.js';
export type { LiveFrame, LiveInput, LivePrompt } from './common/live-view-protocol.js';
export type { ToolImage, ToolResult, ToolStatus } from './common/result.js';
export type { Finding } from './inspect/checks/findings.js';
export { mcpTools } from './mcp/client/source.js';
export {
  type Decision,
  type Mode,
  PolicyEngine,
  type PolicyOptions,
  type PolicyRequest,
  parseSettings,
  type Settings,
} from './policy/index.js';
export { PreviewManager } from './preview/preview-manager.js';
export { swapStyles } from './preview/swap-styles.js';
export type { Preview } from './preview/types.js';
export type { ActivityEvent } from './session/activity.js';
export { summarizeActivity } from './session/activity-summary.js';
export type { ConfirmAdapter, ConfirmAnswer, ConfirmRequest } from './session/approvals/approvals.js';
export type { GrantScope } from './session/approvals/permissions.js';
export { BrowserSession } from './session/browser-session.js';
export type { Modules } from './session/modules.js';
export type { SessionOptions } from './session/options.js';
export type { PageInfo } from './session/page-info.js';
export { ToolError } from './session/pipeline/results.js';
export { SnapshotDiffer } from './snapshot/differ.js';
export type { StorageAdapter } from './storage/adapter.js';
export { checkStorageAdapter } from './storage/conformance.js';
export { encryptedStorage } from './storage/encrypted.js';
export { StorageError } from './storage/errors.js';
export { fileStorage } from './storage/file.js';
export { memoryStorage } from './storage/memory.js';
export type { PageData } from './tools/shared/report.js';
export {
  defineTool,
  type ToolContext,
  type ToolDefinition,
  ToolFailure,
  type ToolHost,
  type ToolSource,
  type Touches,
} from './tools/tool.js';
export type { VerifyChange } from './verify/review.js';
