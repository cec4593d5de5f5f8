// A program that embeds Tabwarden. It has a process of its own so that its start and memory count as the peers' do.
import { launchSession } from '../support/session.mjs';

const session = await launchSession(JSON.parse(process.argv[2]));
process.on('message', async ({ tool, input }) => {
  const { status, text } = tool ? await session.call(tool, input) : { status: 'ok', text: session.tools() };
  process.send({ status, text });
});
process.once('disconnect', () => session.close());
process.send('ready');
