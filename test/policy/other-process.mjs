// A second host on the built package. It answers "post" with that call's status, and any other message by revoking it.
import { BrowserSession, defineTool, fileStorage } from 'tabwarden';
import { z } from 'zod';

const post = defineTool({
  name: 'post',
  description: 'Asks.',
  effect: 'change',
  input: z.object({}),
  run: () => 'done',
});
const session = await BrowserSession.launch({ storage: fileStorage(process.argv[2]), tools: [post] });
process.on('message', async (message) => {
  process.send(
    message === 'post' ? (await session.call('post', {})).status : await session.permissions.revoke(message),
  );
});
process.send('ready');
