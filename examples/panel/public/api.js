const headers = { authorization: `Bearer ${location.hash.slice(1)}` };
/** The server's name for this window, which comes first in the stream. */
export let windowId;
let hiding;

function showProblem(error) {
  const problem = Object.assign(document.getElementById('problem'), { textContent: error.message, hidden: false });
  clearTimeout(hiding);
  hiding = setTimeout(() => problem.toggleAttribute('hidden', true), 8000);
}

/** Resolves to the server's answer, or to nothing once it has shown why there is none. */
export async function command(name, args = {}) {
  try {
    const response = await fetch(name, { headers, method: 'POST', body: JSON.stringify({ ...args, windowId }) });
    if (!response.ok) throw new Error(await response.text());
    return await response.json();
  } catch (error) {
    showProblem(error);
  }
}

/** Calls back with each of the server's messages, and resolves to why there are no more. */
export async function listen(onMessage) {
  const response = await fetch('events', { headers }).catch(() => undefined);
  if (response?.ok === false) return response.text();
  const reader = response?.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) return 'The panel’s server has stopped. Start it again, and open the URL that it prints.';
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) {
      windowId ??= message.windowId;
      await onMessage(message).catch(showProblem);
    }
  }
}

// Pasting the whole URL changes only the fragment, which loads nothing by itself.
addEventListener('hashchange', () => location.reload());
