export type { McpClient } from '../adapters/mcp-source/server.js';
export { type McpTools, type McpToolsOptions, mcpTools } from '../adapters/mcp-source/source.js';
export { summarizeActivity } from '../session/activity-summary.js';
export type { Modules } from '../session/modules.js';
export type { ToolReturn } from '../tools/tool.js';
