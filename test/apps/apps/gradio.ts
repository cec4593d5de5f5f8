import { join } from 'node:path';
import type { App } from '../support/app.js';
import type { Host } from '../support/host.js';
import { fromCondaForge } from '../support/install.js';

const PROGRAM = `import json, sys, gradio as gr
def order(*values):
    json.dump(values, open('order.json', 'w'))
    return 'Order placed'
gr.Interface(order, [
    gr.Textbox(label='Name'),
    gr.Dropdown(['Small', 'Medium', 'Large'], label='Size'),
    gr.Dropdown(['Fig', 'Pear', 'Plum', 'Quince'], value=['Fig'], multiselect=True, label='Fruit'),
    gr.CheckboxGroup(['Bag', 'Card'], label='Extras'),
    gr.Radio(['Post', 'Collect'], label='Delivery'),
    gr.Slider(0, 20, step=1, label='Kilos'),
], gr.Textbox(label='Answer'), flagging_mode='never').launch(server_name='127.0.0.1', server_port=int(sys.argv[1]))`;

async function start(host: Host) {
  host.write({ 'app.py': PROGRAM });
  const env = { GRADIO_ANALYTICS_ENABLED: 'False', HF_HUB_OFFLINE: '1' };
  host.spawn(join(await fromCondaForge('gradio=6', 'pytz'), 'python'), ['app.py', `${host.port}`], { env });
  await host.until(() => host.fetch('/'));
  return { order: (): unknown[] => JSON.parse(host.read('order.json')) };
}

/** The real library, with a form of ours. */
export const gradio: App<Awaited<ReturnType<typeof start>>> = { name: 'gradio', start, pages: { '/': ['Fruit'] } };
