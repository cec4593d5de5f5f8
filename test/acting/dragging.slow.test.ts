import { expect, test } from 'vitest';
import { app } from '../support/bundle.js';
import { open } from '../support/session.js';

test.each([
  ['its own box', '{ height: 300, overflow: "auto" }'],
  ['the page', '{}'],
])('an item lands on its target in a list that scrolls in %s', async (_where, style) => {
  const { call, page } = await open(
    await app(`import { DragDropContext, Draggable, Droppable } from '@hello-pangea/dnd';
      import { useState } from 'react'; import { createRoot } from 'react-dom/client';
      function List() {
        const [items, setItems] = useState(Array.from({ length: 40 }, (_, index) => 'Item ' + index));
        window.items = items;
        const drop = ({ source, destination }) =>
          destination && setItems(items.toSpliced(source.index, 1).toSpliced(destination.index, 0, items[source.index]));
        return <DragDropContext onDragEnd={drop}><Droppable droppableId="list">{(list) =>
          <div ref={list.innerRef} {...list.droppableProps} style={${style}}>
            {items.map((id, index) => <Draggable key={id} draggableId={id} index={index}>{(item) =>
              <div ref={item.innerRef} {...item.draggableProps} {...item.dragHandleProps} style={{ padding: 12, ...item.draggableProps.style }}>{id}</div>}
            </Draggable>)}{list.placeholder}</div>}
        </Droppable></DragDropContext>;
      }
      createRoot(root).render(<List />)`),
  );
  const move = async (from: number, to: number) => {
    await call('drag_element', { fromSelector: `text="Item ${from}"`, toSelector: `text="Item ${to}"` });
    return page.evaluate(`items.indexOf('Item ${from}')`);
  };
  expect(await move(0, 20)).toBe(20);
  expect(await move(30, 3)).toBe(2);
  expect(await move(5, 8)).toBe(8);
});

test('a map is panned by exactly the distance of the drag', async () => {
  const { call, page } = await open(
    await app(
      `import L from 'leaflet'; window.view = L.map('map', { crs: L.CRS.Simple }).setView([0, 0], 0)`,
      '<div id=map style="height:400px;overflow:hidden"></div>',
    ),
  );
  await call('drag_element', { fromX: 400, fromY: 300, toX: 250, toY: 200 });
  expect(await page.evaluate('view.getCenter()')).toEqual({ lng: 150, lat: -100 });
});
