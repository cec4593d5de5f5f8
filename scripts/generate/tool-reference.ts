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

The descriptions here are the ones that a model reads. Call a tool by name with \`session.call(name, args)\`; each
browser tool is also a typed method, such as \`session.readPage(args)\`. An argument that is \`null\` counts as absent.`;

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
  const rows = argumentRows(inputSchema, '');
  const args = rows.length > 0 ? table(['Argument', 'Type', 'Required', 'Meaning'], rows) : 'It takes no arguments.';
  return `### ${name}\n\n${literal(description)}\n\n${args}`;
}

function argumentRows({ properties = {}, required = [] }: Schema, prefix: string): string[][] {
  return Object.entries(properties).flatMap(([name, schema]) => [
    [`\`${prefix}${name}\``, typeName(schema), required.includes(name) ? 'yes' : '', literal(schema.description ?? '')],
    ...argumentRows(schema.items ?? schema, `${prefix}${name}${schema.items ? '[]' : ''}.`),
  ]);
}

function typeName({ type, enum: choices, anyOf, items }: Schema): string {
  if (choices) return choices.map((choice) => `\`${choice}\``).join(', ');
  if (anyOf) return anyOf.map(typeName).join(' or ');
  return items ? `${typeName(items)}[]` : [type ?? 'any'].flat().join(' or ');
}
