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
      for (const line of lines) await onValue(JSON.parse(line));
    }
  } catch (error) {
    // A stream that breaks is told of by its end.
    if (!(error instanceof TypeError)) showProblem(error);
  }
}
