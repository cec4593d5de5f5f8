import { relative, resolve } from 'node:path';
import { parseCommandLine, UsageError } from '../flags.js';
import { kebab, type ToolCommand, usageOf } from './commands.js';
import type { CommandRequest } from './protocol.js';

interface Property {
  type?: string;
  description?: string;
  enum?: string[];
  items?: Property;
}

type Tool = { description: string; inputSchema: { properties?: unknown } };

const propertiesOf = ({ inputSchema }: Tool): [string, Property][] => Object.entries(inputSchema.properties ?? {});
const isList = ({ type, items }: Property): boolean => type === 'array' && items?.type !== 'object';

/** The tool's arguments from a command line. The session checks them, as it does a model's. */
export function toolArguments(
  command: ToolCommand,
  tool: Tool,
  request: CommandRequest,
  workspace: string,
): Record<string, unknown> {
  const properties = propertiesOf(tool);
  const options = Object.fromEntries(
    properties.map(([name, property]) => [
      kebab(name),
      { type: property.type === 'boolean' ? 'boolean' : 'string', multiple: isList(property) } as const,
    ]),
  );
  const { values, positionals } = parseCommandLine({
    args: request.args,
    options,
    allowPositionals: true,
    allowNegative: true,
  });
  const args: Record<string, unknown> = {};
  for (const [name, property] of properties) {
    const at = command.positionals.indexOf(name);
    const place = at < 0 ? [] : positionals.slice(at, isList(property) ? undefined : at + 1);
    const given =
      values[kebab(name)] ??
      (isList(property) && place.length > 0 ? place : place[0]) ??
      (name === command.input ? '-' : undefined);
    if (given !== undefined) args[name] = typed(given === '-' ? (request.input ?? '') : given, property, name);
  }
  const takesAnyNumber = properties.some(([name, property]) => isList(property) && command.positionals.includes(name));
  const extra = takesAnyNumber ? undefined : positionals[command.positionals.length];
  if (extra !== undefined)
    throw new UsageError(`${JSON.stringify(extra)} is one argument too many. Put quotes round text with spaces.`);
  return withShellForms(args, command.tool, (path) => relative(workspace, resolve(request.cwd, path)) || '.');
}

function typed(value: unknown, { type }: Property, name: string): unknown {
  if (typeof value !== 'string' || type === undefined || type === 'string') return value;
  try {
    return JSON.parse(value);
  } catch {
    throw new UsageError(
      `${kebab(name)} must be ${type === 'array' || type === 'object' ? 'JSON' : `of type ${type}`}.`,
    );
  }
}

/** A shell's user gives paths from the current folder, and names a control or a move in the same place as a ref or a URL. */
function withShellForms(
  args: Record<string, unknown>,
  tool: string,
  inWorkspace: (path: string) => string,
): Record<string, unknown> {
  const entries = Object.entries(tool === 'open_local_preview' ? { path: '.', ...args } : args).map(([name, value]) => {
    if (name === 'path') return [name, inWorkspace(String(value))];
    if (Array.isArray(value) && /files$/i.test(name)) return [name, value.map(inWorkspace)];
    if (/ref$/i.test(name) && !/^[@[]?e\d+\]?$/.test(String(value)))
      return [name.replace('ref', 'selector').replace('Ref', 'Selector'), value];
    if (tool === 'navigate_page' && name === 'url' && /^(?:back|forward|reload)$/.test(String(value)))
      return ['type', value];
    return [name, value];
  });
  return Object.fromEntries(entries);
}

export function toolHelp(name: string, command: ToolCommand, tool: Tool): string {
  const flags = propertiesOf(tool).map(([key, property]) => {
    const { type, enum: choices } = isList(property) ? (property.items ?? {}) : property;
    const value =
      type === 'boolean' ? '' : ` <${choices?.join('|') ?? (type === 'array' || type === 'object' ? 'json' : type)}>`;
    const notes = [
      property.description,
      isList(property) && 'May be repeated',
      key === command.input && 'Or on standard input',
    ].filter(Boolean);
    return `  --${kebab(key)}${value}${notes.length > 0 ? `\n      ${notes.join('. ')}` : ''}`;
  });
  return `Usage: tabwarden ${usageOf(name, command)} [flags]\n\n${tool.description}\n\n${flags.join('\n')}\n  --json\n      Print the whole result as JSON`;
}
