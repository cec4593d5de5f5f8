// The live page. `tabwarden/viewer` draws it and takes the person's input; this carries both to and from the server.
import { command } from './api.js';
import { Viewer } from './viewer.js';

let watchedId;
let watching = Promise.resolve();
export let hasDialog = false;

export const viewer = new Viewer({ onInput: (input, pageId) => command('input', { pageId, input }) });
viewer.element.id = 'screen';
document.getElementById('stage').append(viewer.element);

export function showPage(pageId) {
  if (pageId === watchedId) return;
  watchedId = pageId;
  hasDialog = false;
  viewer.clear();
  viewer.pageId = pageId;
  // What was typed into the tab that is left still goes there, so its view stays open until then.
  watching = Promise.all([watching, viewer.flush()]).then(() => command('watch', { pageId }));
}

export async function showUpdate({ pageId, frame, prompt, copied, closed }) {
  // The browser refuses while this window is in the background.
  if (copied) return navigator.clipboard.writeText(copied).catch(() => {});
  if (pageId !== watchedId) return;
  if (frame) return viewer.showFrame(frame);
  hasDialog = prompt?.message !== undefined;
  if (!closed) return viewer.showPrompt(prompt);
  // A tab that is brought back after a crash has a new page, which the next `showPage` starts to watch.
  watchedId = undefined;
  viewer.clear();
}
