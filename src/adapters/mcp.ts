export { askMcpClient } from './mcp/questions.js';
export { createMcpServer, type McpServerOptions } from './mcp/server.js';
