export { type McpClient, type McpTools, type McpToolsOptions, mcpTools } from '../adapters/mcp-source.js';
export { summarizeActivity } from '../session/activity-summary.js';
export type { Modules } from '../session/modules.js';
