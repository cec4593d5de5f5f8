import { BrowserSession, type Mode, memoryStorage } from 'tabwarden';
import { workspaceTools } from 'tabwarden/workspace';
import { isBrowserToolName, rulesOf } from '../../src/policy/tool-rules.js';
import type { ToolInfo } from '../../src/session/pipeline/tool-registry.js';
import { literal, table } from './markdown.js';

interface Schema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

const MODES: Mode[] = ['agent', 'builder', 'learn', 'ask', 'plan'];

const INTRODUCTION = `# Tools

<!-- Written by "npm run docs" from the tools' definitions. Edit those, not this page. -->

These descriptions are the ones that a model reads. Call a tool with \`session.call(name, args)\`. Each browser tool is also a typed
method, such as \`session.readPage(args)\`. Arguments are optional strings unless marked, and \`null\` counts as absent.

\`pageId\` may be left out while one page is open. A *target* is a \`ref\` from a snapshot, such as \`e4\`, or a \`selector\`, such as
\`button "Save"\` or any Playwright selector. With either, \`element\` describes it to the person.`;

/** Many tools share these, so the introduction explains them once. */
const TARGET = ['ref', 'selector', 'element'];

export async function toolReference(): Promise<string> {
  await using session = await BrowserSession.launch({ storage: memoryStorage(), tools: [workspaceTools()] });
  const found = new Map<string, { tool: ToolInfo; modes: Mode[] }>();
  for (const mode of MODES) {
    session.policy.update({ mode });
    for (const tool of session.tools()) {
      const entry = found.get(tool.name) ?? { tool, modes: [] };
      found.set(tool.name, { ...entry, modes: [...entry.modes, mode] });
    }
  }
  const group = (isBrowser: boolean): string[] => {
    const entries = [...found.values()].filter(({ tool }) => isBrowserToolName(tool.name) === isBrowser);
    const rows = entries.map(({ tool: { name, effect }, modes }) => {
      const { access, asks } = isBrowserToolName(name) ? rulesOf(name) : {};
      const asking = asks
        ? { always: 'yes', 'for-url': 'for `url`', 'for-new-server': 'for `url` or `command`' }[asks]
        : 'no';
      return [`[\`${name}\`](#${name})`, modes.join(', '), ...(isBrowser ? [`${access}`, asking] : [effect])];
    });
    const headings = ['Tool', 'Modes', ...(isBrowser ? ['Least `browserAccess`', 'Asks'] : ['Effect'])];
    return [table(headings, rows), ...entries.map(({ tool }) => section(tool))];
  };
  const workspace = 'These exist when `workspaceTools()` from `tabwarden/workspace` is in the `tools` option.';
  return `${[INTRODUCTION, '## Browser tools', ...group(true), '## Workspace tools', workspace, ...group(false)].join('\n\n')}\n`;
}

function section({ name, description, inputSchema }: ToolInfo): string {
  const { properties = {} }: Schema = inputSchema;
  const [hasPage, hasTarget] = ['pageId' in properties, TARGET.every((each) => each in properties)];
  const shared = [...(hasPage ? ['pageId'] : []), ...(hasTarget ? TARGET : [])];
  const items = [
    ...(hasPage ? ['- `pageId`'] : []),
    ...(hasTarget ? ['- a target'] : []),
    ...argumentItems(inputSchema, '', shared),
  ];
  return [`### ${name}`, literal(description), items.join('\n')].filter(Boolean).join('\n\n');
}

function argumentItems({ properties = {}, required = [] }: Schema, indent: string, shared: string[] = []): string[] {
  const own = Object.entries(properties).filter(([name]) => !shared.includes(name));
  return own.flatMap(([name, schema]) => {
    const marks = [typeName(schema), ...(required.includes(name) ? ['required'] : [])].filter(
      (mark) => mark !== 'string',
    );
    const meaning = schema.description ? `: ${literal(schema.description)}` : '';
    return [
      `${indent}- \`${name}\`${marks.length > 0 ? ` (${marks.join(', ')})` : ''}${meaning}`,
      ...argumentItems(schema.items ?? schema, `${indent}  `),
    ];
  });
}

function typeName({ type, enum: choices, anyOf, items }: Schema): string {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ');
  if (anyOf) return anyOf.map(typeName).join(' or ');
  return items
    ? items.enum
      ? `list of ${typeName(items)}`
      : `${typeName(items)}[]`
    : [type ?? 'any'].flat().join(' or ');
}
