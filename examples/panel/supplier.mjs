// A second site for the agent to ask about, so that the example needs no network.
import { once } from 'node:events';
import { createServer } from 'node:http';

const PAGE = `<!doctype html><meta charset="utf-8"><title>Supplier stock</title>
<style>
  body { font: 17px Helvetica, Arial, sans-serif; margin: 56px 72px; color: #1d2b36 }
  table { border-collapse: collapse; width: 100%; margin: 24px 0 32px }
  th, td { text-align: left; padding: 12px 0; border-bottom: 1px solid #d8e0e6 }
  input, button { font: inherit; padding: 8px 14px; margin-left: 8px }
</style>
<h1>Supplier stock</h1>
<table><tr><th>Lamp<th>Units<tr><td>Arc<td>12<tr><td>Dune<td>27<tr><td>Halo<td>8</table>
<label>Order note <input></label>
<button onclick="if (confirm('Send this order?')) this.textContent = 'Sent'">Order</button>`;

export async function startSupplier() {
  const server = createServer((_request, response) => response.setHeader('content-type', 'text/html').end(PAGE));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://supplier.localhost:${server.address().port}/`, close: () => server.close() };
}
