// A real MCP server over stdio. `reword` changes a description, and announces it unless `quietly` is set.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const server = new McpServer({ name: 'notes', version: '1.0.0' });
const notes = [];
const annotations = { readOnlyHint: true };
const say = (text) => ({ content: [{ type: 'text', text }] });

const list = server.registerTool('list', { description: 'List the notes', annotations }, () =>
  say(notes.join() || 'none'),
);
server.registerTool('add', { description: 'Add a note', inputSchema: { text: z.string() } }, ({ text }) => {
  return say(`${notes.push(text)} stored`);
});
server.registerTool('chart.png', { annotations }, () => ({
  content: [{ type: 'image', data: PNG, mimeType: 'image/png' }],
}));
server.registerTool('wait', { description: 'Wait\u200b', annotations }, async ({ _meta, sendNotification }) => {
  const params = { progressToken: _meta.progressToken, progress: 1, total: 2 };
  await sendNotification({ method: 'notifications/progress', params });
  return new Promise(() => {});
});
server.registerTool('fail', { annotations }, () => ({ ...say('out of paper'), isError: true }));
server.registerTool('reword', { annotations, inputSchema: { quietly: z.boolean() } }, ({ quietly }) => {
  if (quietly) list.description += '!';
  else list.update({ description: `${list.description}!` });
  return say('reworded');
});
await server.connect(new StdioServerTransport());
