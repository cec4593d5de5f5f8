const headers = { authorization: `Bearer ${location.hash.slice(1)}` };
let hiding;

function showProblem(error) {
  if (error.name === 'AbortError') return;
  const problem = Object.assign(document.getElementById('problem'), { textContent: error.message, hidden: false });
  clearTimeout(hiding);
  hiding = setTimeout(() => problem.toggleAttribute('hidden', true), 8000);
}

async function request(path, options) {
  const response = await fetch(path, { headers, ...options });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export function command(name, args = {}) {
  return request(name, { method: 'POST', body: JSON.stringify(args) }).catch(showProblem);
}

/** Calls back with each line of a stream of JSON. */
export async function subscribe(path, onValue, signal) {
  try {
    const reader = (await request(path, { signal })).body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = '';
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (rest + chunk.value).split('\n');
      rest = lines.pop();
      // Each value replaces the one before, so only the newest matters.
      if (lines.length > 0) await onValue(JSON.parse(lines.at(-1)));
    }
  } catch (error) {
    showProblem(error);
  }
}
