import { table } from '../support/format.mjs';
import { repeat, tokens } from '../support/measure.mjs';
import { PROJECTS, withProject } from '../verify/project.mjs';

const RUNS = { sveltekit: 125, others: 25 };

export const title = 'False alarms of verify';
export const method = `On each app of \`bench/verify\`, with its code unchanged, \`verify\` is called again and again. The apps run side by side, which keeps
two cores busy. Anything but \`<unchanged>\` is an alarm. A call replays nothing where the server answers exactly as before, as SvelteKit's does.
The other apps are replayed in every call.`;

async function measure({ name }, { session }) {
  const texts = await repeat(RUNS[name] ?? RUNS.others, async (round) => {
    const { text } = await session.call('verify', {});
    console.error(`${name} ${round}: ${text.endsWith('<unchanged>') ? 'quiet' : text}`);
    return text;
  });
  const quiet = texts.filter((text) => text.endsWith('<unchanged>'));
  return [name, texts.length, texts.length - quiet.length, Math.max(...quiet.map(tokens))];
}

export async function run() {
  const rows = await Promise.all(PROJECTS.map((app) => withProject(app, (project) => measure(app, project))));
  return table(['app', 'runs', 'alarms', 'tokens of an all-clear'], rows);
}
