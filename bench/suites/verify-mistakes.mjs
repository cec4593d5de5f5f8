import { table } from '../support/format.mjs';
import { PROJECTS, withProject } from '../verify/project.mjs';

export const title = 'Planted mistakes that verify finds';
export const method = `Each app is previewed from its source, and one flow is recorded in it. No assertion is written. Each mistake is one source
edit that a user or the server could notice, saved by itself and then undone. It counts as found if \`verify\` reports a change
and names a step or route; the flows are verified first, and everything only if they are unchanged. Harmless edits come
between the mistakes. A model wrote the edits, in \`bench/verify\`.`;

async function measure({ name, mistakes, harmless }, { session, edit }) {
  const findingsAfter = async (change, scopes) => {
    const undo = await edit(...change);
    try {
      for (const scope of scopes) {
        const { status, text, data } = await session.call('verify', scope);
        console.error(`${name}: ${change[0]}: ${JSON.stringify(change[2])}\n${text}\n`);
        if (status !== 'ok') return undefined;
        if (data.changed) return data.findings;
      }
      return [];
    } finally {
      await undo();
    }
  };
  const flows = (await session.verify({})).data.flows.map((flow) => flow.name);
  const [missed, alarms, left] = [[], [], [...harmless]];
  for (const [at, [kind, ...change]] of mistakes.entries()) {
    if (!(await findingsAfter(change, [{ flows }, {}]))?.[0]?.places[0]) missed.push(`${kind} in ${change[0]}`);
    const next = at % 3 === 0 ? left.shift() : undefined;
    if (next && (await findingsAfter(next, [{}]))?.length !== 0) alarms.push(next[0]);
  }
  const row = [name, mistakes.length, mistakes.length - missed.length, harmless.length - left.length, alarms.length];
  console.error(`${row} missed: ${missed}; alarms: ${alarms}`);
  return [...row, missed.join('; ')];
}

export async function run() {
  const rows = await Promise.all(PROJECTS.map((app) => withProject(app, (project) => measure(app, project))));
  const kinds = new Set(PROJECTS.flatMap(({ mistakes }) => mistakes.map(([kind]) => kind)));
  const header = ['app', 'mistakes', 'found', 'harmless edits', 'alarms', 'missed'];
  return `${table(header, rows)}\n\nThe mistakes are of ${kinds.size} kinds.`;
}
