import { join } from 'node:path';
import type { App } from '../support/app.js';
import type { Host } from '../support/host.js';
import { fromNpm } from '../support/install.js';

export interface FlowNode {
  id: string;
  type: string;
  name?: string;
  wires?: string[][];
  [property: string]: unknown;
}

const FLOWS: FlowNode[] = [
  { id: 'main', type: 'tab', label: 'Orders' },
  ...[
    { id: 'in', type: 'http in', url: '/total', method: 'get', x: 120, y: 60, wires: [['sum']] },
    { id: 'sum', type: 'function', name: 'Add up', func: 'return msg;', outputs: 1, x: 300, y: 60, wires: [['out']] },
    { id: 'out', type: 'http response', x: 470, y: 60, wires: [] },
    {
      id: 'tick',
      type: 'inject',
      name: 'Ping',
      payload: 'pong 7',
      payloadType: 'str',
      props: [{ p: 'payload' }],
      repeat: '',
      crontab: '',
      onceDelay: 0.1,
      x: 120,
      y: 140,
      wires: [['log']],
    },
    { id: 'log', type: 'debug', name: 'Log', active: true, tosidebar: true, x: 300, y: 140, wires: [] },
  ].map((node) => ({ ...node, z: 'main' })),
];

async function start(host: Host) {
  const bin = await fromNpm('node-red@4');
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: host.port,
    flowFile: 'flows.json',
    telemetry: { enabled: false, updateNotification: false },
    editorTheme: { tours: false, palette: { catalogues: [] } },
  };
  host.write({ 'settings.js': `module.exports = ${JSON.stringify(settings)}`, 'flows.json': JSON.stringify(FLOWS) });
  host.spawn(join(bin, 'node-red'), ['--userDir', host.folder]);
  await host.until(() => host.fetch('/total'));
  return {
    flows: async (): Promise<FlowNode[]> => (await host.fetch('/flows')).json(),
    get: async (path: string) => (await host.fetch(path)).text(),
  };
}

export const nodeRed: App<Awaited<ReturnType<typeof start>>> = {
  name: 'node-red',
  start,
  pages: { '/': ['Deploy', 'inject', 'Add up'] },
};
