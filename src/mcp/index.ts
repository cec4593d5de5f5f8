export { askMcpClient } from './server/questions.js';
export { createMcpServer, type McpServerOptions } from './server/server.js';
