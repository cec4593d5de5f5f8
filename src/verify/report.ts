import { escapeHtml } from '../common/text.js';
import { describeStep, linesOf, type Outcome, summaryOf } from './findings.js';
import type { Observation } from './replay/observe.js';
import type { VerifyRun } from './verifier.js';

/** The last `verify`, for people. */
export interface VerifyReport {
  /** One page that needs no other file, and runs no script. */
  html: string;
  /** For a pull request. */
  markdown: string;
}

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 75rem; margin: 2rem auto; padding: 0 1rem; }
details { border: 1px solid #8886; border-radius: 6px; margin: .5rem 0; padding: .5rem 1rem; }
summary { cursor: pointer; font-weight: 600; overflow-wrap: anywhere; }
h3 { font-size: 1rem; margin: 1rem 0 .25rem; overflow-wrap: anywhere; }
pre { margin: .25rem 0; white-space: pre-wrap; overflow-wrap: anywhere; }
del, ins { display: block; text-decoration: none; }
del { background: #f003; } ins { background: #0a03; }
.changed { color: light-dark(#b3261e, #ffb4ab); }
.pictures { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: 1rem; }
.same { max-width: 16rem; }
figure { margin: 0; } img { max-width: 100%; border: 1px solid #8886; }`;

export function reportOf({ data, outcomes, base }: VerifyRun, redact: (text: string) => string): VerifyReport {
  const title = data.changed ? 'Something changed' : 'No change was found';
  const notCovered = data.notCovered.length > 0 ? `Not covered: ${data.notCovered.join('; ')}.` : '';
  const [summary = '', limits = '', findings = ''] = [
    summaryOf(data, base),
    notCovered,
    linesOf(data.findings).join('\n'),
  ].map(redact);
  const text = (given: string): string => escapeHtml(redact(given));
  const sections = outcomes
    .toSorted((a, b) => b.differences.length - a.differences.length)
    .map((outcome) => section(outcome, text));
  const html = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="content-security-policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>verify: ${title}</title><style>${STYLE}</style>
<main><h1>${title}</h1><p>${escapeHtml(summary)}</p><p>${escapeHtml(limits)}</p>
${
  findings &&
  `<h2>Findings</h2><pre>${findings
    .split('\n')
    .map((line) => markedLine(escapeHtml(line)))
    .join('')}</pre>`
}
<h2>Flows and routes</h2>
${sections.join('\n')}
</main></html>
`;
  const blocks = [[summary, limits].filter(Boolean).join('\n'), findings].filter(Boolean).map(fenced);
  return { html, markdown: `### verify: ${title}\n\n${blocks.join('\n\n')}\n` };
}

function section({ scenario, status, differences, baseline, run }: Outcome, text: (given: string) => string): string {
  const steps = scenario.steps.map((step, at) => {
    const here = differences.filter((each) => Math.max(each.step, 0) === at).flatMap(({ lines }) => lines);
    const [before, after] = [baseline?.steps[at], run?.steps[at]];
    const pictures =
      here.length > 0 ? picture('Before', before) + picture('After', after) : picture('', after ?? before);
    const name = scenario.kind === 'route' ? ['On a desktop', 'On a phone'][at] : `${at + 1}. ${describeStep(step)}`;
    const changes = here.length > 0 ? `<pre>${here.map((line) => markedLine(text(line))).join('')}</pre>` : '';
    return `<h3>${text(name ?? '')}</h3>${changes}<div class="${changes ? 'pictures' : 'same'}">${pictures}</div>`;
  });
  const isChanged = status === 'changed';
  const heading = `${scenario.kind} ${text(scenario.name)}: <span${isChanged ? ' class="changed"' : ''}>${status}</span>`;
  return `<details${isChanged ? ' open' : ''}><summary>${heading}</summary>${steps.join('')}</details>`;
}

function picture(caption: string, observation: Observation | undefined): string {
  const png = observation?.appearance?.png;
  if (!png) return '';
  const image = `<img loading="lazy" alt="The page ${caption.toLowerCase()}" src="data:image/png;base64,${escapeHtml(png)}">`;
  return `<figure>${caption && `<figcaption>${caption}</figcaption>`}${image}</figure>`;
}

function markedLine(line: string): string {
  const tag = { '-': 'del', '+': 'ins' }[/^\s*([-+]) /.exec(line)?.[1] ?? ''];
  return tag ? `<${tag}>${line}</${tag}>` : `${line}\n`;
}

/** The fence is longer than any run of backticks in the text, so nothing in it can end the block. */
function fenced(text: string): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}text\n${text}\n${fence}`;
}
