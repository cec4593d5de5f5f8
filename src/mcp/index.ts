export { askMcpClient } from './server/questions.js';
export { createMcpServer } from './server/server.js';
