import assert from 'node:assert/strict';
import { leaflet } from '../apps/leaflet.js';
import { suite } from '../support/task.js';

export default suite(leaflet, [
  {
    name: 'pan a map and drop a pin',
    async run(page) {
      await page.goto('/');
      const map = /\w+ "Map"/;
      await page.drag(map, map, { fromX: 500, fromY: 300, toX: 200, toY: 200 });
      await page.click(map, { x: 300, y: 200 });
    },
    // One unit of the map is one pixel, and its middle began at 0, 0.
    judge: ({ pin }) => assert.deepEqual(pin(), { lat: -100, lng: 300 }),
  },
]);
