// The live page. `tabwarden/viewer` draws it and takes the person's input; this carries both to and from the server.
import { command, subscribe } from './api.js';
import { Viewer } from './viewer.js';

let shown = {};

export const viewer = new Viewer({ onInput: (input, pageId) => command('input', { pageId, input }) });
viewer.element.id = 'screen';
document.getElementById('stage').append(viewer.element);

export async function showPage(pageId, usable) {
  viewer.interactive = usable;
  if (pageId === shown.pageId) return;
  // What was typed into the tab that is left still goes there, so its view stays open until then.
  const left = shown;
  viewer.flush().then(() => left.watching?.abort());
  const page = { pageId, watching: new AbortController() };
  shown = page;
  viewer.clear();
  viewer.pageId = pageId;
  if (!pageId) return;
  await subscribe(
    `frames?pageId=${encodeURIComponent(pageId)}`,
    (update) => page === shown && show(update),
    page.watching.signal,
  );
  // A tab that is brought back after a crash has a new page, which the next call starts to watch.
  page.pageId = undefined;
  if (page === shown) viewer.clear();
}

function show({ frame, prompt, copied }) {
  if (frame) return viewer.showFrame(frame);
  // The browser refuses while this window is in the background.
  if (copied) return navigator.clipboard.writeText(copied).catch(() => {});
  viewer.showPrompt(prompt);
}
