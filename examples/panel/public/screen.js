// The live page: frames onto a canvas, and the canvas's events back to the page.
import { command, subscribe } from './api.js';

const screen = document.getElementById('screen');
const BUTTONS = ['left', 'middle', 'right'];
const unsent = [];
let shown = {};

export async function showPage(pageId, usable) {
  screen.classList.toggle('usable', usable);
  shown.usable = usable;
  if (pageId === shown.pageId) return;
  shown.watching?.abort();
  const page = { pageId, usable, watching: new AbortController() };
  shown = page;
  screen.hidden = true;
  if (!pageId) return;
  await subscribe(`frames?pageId=${encodeURIComponent(pageId)}`, (frame) => draw(page, frame), page.watching.signal);
  // A tab that is brought back after a crash has a new page, which the next call starts to watch.
  page.pageId = undefined;
}

async function draw(page, { data, mediaType, width, height }) {
  const picture = Object.assign(new Image(), { src: `data:${mediaType};base64,${data}` });
  await picture.decode();
  if (page !== shown) return;
  Object.assign(screen, { width, height, hidden: false }).getContext('2d').drawImage(picture, 0, 0, width, height);
}

/** One request at a time keeps the order. Moves that pile up meanwhile collapse into the last. */
async function send(input) {
  if (!shown.usable) return;
  if (input.type === 'move' && unsent.length > 1 && unsent.at(-1).input.type === 'move') unsent.pop();
  if (unsent.push({ pageId: shown.pageId, input }) > 1) return;
  for (; unsent.length > 0; unsent.shift()) await command('input', unsent[0]);
}

function pointOf({ offsetX, offsetY }) {
  const scale = screen.width / screen.clientWidth;
  return { x: offsetX * scale, y: offsetY * scale };
}

screen.onpointerdown = ({ pointerId }) => screen.setPointerCapture(pointerId);
screen.oncontextmenu = () => false;
screen.onmousemove = (event) => send({ type: 'move', ...pointOf(event) });
for (const type of ['down', 'up']) {
  screen.addEventListener(`mouse${type}`, (event) => {
    send({ type, ...pointOf(event), button: BUTTONS[event.button], clickCount: event.detail });
  });
  screen.addEventListener(`key${type}`, (event) => {
    // Pasting is left to this browser, which has the person's clipboard. Escape gives the keyboard back.
    if (!shown.usable || ((event.ctrlKey || event.metaKey) && event.key === 'v')) return;
    event.preventDefault();
    send({ type: `key${type}`, key: event.key });
    if (event.key === 'Escape' && type === 'up') screen.blur();
  });
}
screen.onwheel = (event) => {
  event.preventDefault();
  send({ type: 'wheel', ...pointOf(event), deltaX: event.deltaX, deltaY: event.deltaY });
};
document.onpaste = ({ clipboardData }) => {
  if (document.activeElement === screen) send({ type: 'text', text: clipboardData.getData('text') });
};
