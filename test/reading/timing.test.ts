import { expect, test } from 'vitest';
import { slow } from '../support/server.js';
import { open } from './tab.js';

test('a toast that comes and goes while the request runs is in the result', async () => {
  const tab = await open({
    '/': `<button id="save">Save</button><p id="state">Draft</p><script>
      save.onclick = async () => {
        const toast = document.body.appendChild(document.createElement('div'));
        toast.textContent = 'Sending your changes';
        setTimeout(() => toast.remove(), 300);
        state.textContent = await (await fetch('/save')).text();
      };</script>`,
    '/save': slow(800, 'Published'),
  });
  const { text } = await tab.click('button "Save"');
  expect(text).toContain('Sending your changes');
  expect(text).toContain('Published');
  expect(await tab.read()).not.toContain('Sending your changes');
});

test('a warning logged 1,000 times is one line, and the error after it is kept', async () => {
  const tab = await open(`<button onclick="
    for (let n = 0; n < 1000; n++) console.warn('Old API');
    console.error('Payment refused')">Pay</button>`);
  const { text } = await tab.click('button "Pay"');
  expect(text.split('\n').filter((line) => line.includes('Old API'))).toEqual(['! console warning: Old API (×1000)']);
  expect(text).toContain('Payment refused');
  expect((await tab.call('read_page')).text).not.toContain('Old API');
});

test('the first snapshot of an app shell holds what it fetches, though an event stream never ends', async () => {
  const { text, result } = await open({
    '/': `<div id="app"></div><script>
      new EventSource('/events');
      fetch('/orders').then((response) => response.text()).then((text) => { app.textContent = text; });</script>`,
    '/orders': slow(600, 'Three open orders'),
    '/events': (_request, response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n'),
  });
  expect(text).toBe('Three open orders');
  expect(result).not.toMatch(/pending|still/i);
});
