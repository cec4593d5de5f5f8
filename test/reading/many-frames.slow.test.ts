import { expect, onTestFinished, test, vi } from 'vitest';
import { open } from './tab.js';

test('300 frames are read up to the limit and acted beside, with no warning from Node', {
  timeout: 240_000,
}, async () => {
  const warned = vi.fn();
  process.on('warning', warned);
  onTestFinished(() => void process.off('warning', warned));
  const tab = await open(
    `<button onclick="this.append('!')">Go</button>${'<iframe srcdoc=Framed></iframe>'.repeat(300)}`,
  );
  expect(tab.text.match(/Framed/g)).toHaveLength(100);
  expect(tab.text.match(/too many frames/g)).toHaveLength(200);
  expect((await tab.call('click_element', { selector: 'button' })).text).toContain('Go!');
  expect(warned).not.toHaveBeenCalled();
});
