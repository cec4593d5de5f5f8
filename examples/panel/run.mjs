// node examples/panel/run.mjs
import { startPanel } from './server.mjs';

const panel = await startPanel();
console.log(`Open ${panel.url}\nThe address holds this run's token. Press Ctrl+C to stop.`);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, panel.close);
