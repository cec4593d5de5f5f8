import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { app } from '../support/bundle.js';
import { open } from './tab.js';

const grid = (columns: string, rows: string) =>
  app(
    `import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
    ModuleRegistry.registerModules([AllCommunityModule]);
    window.grid = createGrid(root, { columnDefs: ${columns}, rowData: ${rows} });`,
    '<div id=root style="height: 400px"></div>',
  );

/** Each cell listens for presses, and so has a ref. */
const cellsOf = (snapshot: string) => snapshot.replace(/ clickable(?:( )"(.*?)")? \[e\d*\]/g, '$1$2');

test("the text of Leaflet's popup is kept", async () => {
  const styles = readFileSync(new URL(import.meta.resolve('leaflet/dist/leaflet.css')), 'utf8');
  const source = `import L from 'leaflet';
    L.marker([0, 0], { icon: L.divIcon(), title: 'Shop' }).addTo(L.map('root').setView([0, 0], 3))
      .bindPopup('<p>Open 9 to 5</p><button>Edit</button>').openPopup();`;
  const { text } = await open(await app(source, `<style>${styles}</style><div id=root style="height: 400px"></div>`));
  expect(text).toMatch(/Open 9 to 5.*button "Edit" \[e\]/s);
});

test('AG Grid reads as rows, with their empty cells, in the order of its sorting', async () => {
  const rows = `[{ name: 'Bob', note: 'late', total: 7 }, { name: 'Cy', total: 9 }, { name: 'Ann', total: 12 }]`;
  const tab = await open(await grid(`[{ field: 'name' }, { field: 'note' }, { field: 'total' }]`, rows));
  expect(cellsOf(tab.text)).toContain('| Bob | late | 7 |\n| Cy | | 9 |\n| Ann | | 12 |');
  expect(tab.text).not.toContain('… more');
  await tab.click('clickable "Name"');
  expect(cellsOf(await tab.read())).toMatch(/\| Ann .*\n *\| Bob .*\n *\| Cy /);
});

test('AG Grid keeps pinned columns in their rows', async () => {
  const columns = `[{ field: 'name', pinned: 'left' }, { field: 'note' }, { field: 'total', pinned: 'right' }]`;
  const tab = await open(await grid(columns, `[{ name: 'Bob', note: 'late', total: 7 }, { name: 'Cy', total: 9 }]`));
  expect(cellsOf(tab.text)).toContain('| Bob | late | 7 |\n| Cy | | 9 |');
});

test('AG Grid with 20 columns and 500 rows says that it has more, and how to reach it', async () => {
  const columns = `Array.from({ length: 20 }, (_, column) => ({ headerName: 'C' + column, valueGetter: ({ data }) => 'r' + data + 'c' + column }))`;
  const tab = await open(await grid(columns, 'Array.from({ length: 500 }, (_, row) => row + 1)'));
  expect(tab.text).not.toContain('c19');
  const scroll = async (key: string) => {
    const ref = new RegExp(`… more .*: scroll (e\\d+) with .*${key}`).exec(await tab.read())?.[1];
    if (ref) await tab.call('type_in_page', { ref, key });
    return ref;
  };
  for (let turns = 0; turns < 9 && (await scroll('ArrowRight')); ) turns++;
  expect(cellsOf(await tab.read())).toMatch(/r1c18 \| r1c19 \|.*… more .*to the left/s);
  await scroll('PageDown');
  await scroll('PageDown');
  expect(await tab.read()).toContain('r30c19');
});
