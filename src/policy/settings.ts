import iconv from 'iconv-lite';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { messageOf } from '../common/failure.js';
import { hasDomains, type PolicyConfig } from './config.js';
import { parseDomainPattern } from './domains.js';

const DATA_STORAGE = ['default', 'global', 'workspace', 'ephemeral'] as const;

/** What {@link parseSettings} found. A setting that the file leaves out has its default. */
export interface Settings {
  /** Options for `new PolicyEngine` or `policy.update`. */
  policy: Pick<PolicyConfig, 'network'>;
  /** For the session's option of that name. */
  dataStorage: 'default' | 'global' | 'workspace' | 'ephemeral';
}

interface Entry {
  /** Nested keys, joined with dots. */
  key: string;
  value: Node;
}

class Mistake extends Error {
  readonly offset: number;

  constructor(where: { offset: number }, message: string) {
    super(message);
    this.offset = where.offset;
  }
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

function* entriesOf(object: Node, prefix = ''): Generator<Entry> {
  for (const [name, value] of (object.children ?? []).map((property) => property.children ?? [])) {
    if (!name || !value) continue;
    const key = `${prefix}${name.value}`;
    yield { key, value };
    // A .code-workspace file holds its settings under this key.
    if (value.type === 'object') yield* entriesOf(value, key === 'settings' ? '' : `${key}.`);
  }
}

function parseEntries(text: string): Entry[] {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const problem = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    throw new Mistake(errors[0], `this is not valid JSON (${problem.toLowerCase()})`);
  }
  if (root && root.type !== 'object') throw new Mistake(root, 'the settings must be an object, in braces');
  return root ? [...entriesOf(root)] : [];
}

function readChoice<Choice extends string>(node: Node, key: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((each) => each === String(node.value).trim().toLowerCase());
  if (choice !== undefined) return choice;
  throw new Mistake(
    node,
    `${key} must be one of ${choices.join(', ')}, not ${JSON.stringify(node.value) ?? `an ${node.type}`}`,
  );
}

function readDomains(node: Node, key: string): string[] {
  return (node.type === 'array' ? (node.children ?? []) : [node]).map((item) => {
    if (item.type !== 'string') throw new Mistake(item, `${key} must be a list of domains, each in quotes`);
    try {
      return parseDomainPattern(item.value).text;
    } catch (error) {
      throw new Mistake(item, `in ${key}, ${messageOf(error)}`);
    }
  });
}

/** VS Code ignores a port. To follow it is the safe side for a denial; an allowed entry keeps its port. */
function readDeniedDomains(node: Node, key: string): string[] {
  return readDomains(node, key).map((pattern) => (pattern.startsWith('*:') ? pattern : pattern.replace(/:\d+$/, '')));
}

function readSettings(text: string): Settings {
  const entries = parseEntries(text);

  function setting<T>(key: string, read: (node: Node, key: string) => T): T | undefined {
    let first: { value: T; line: number } | undefined;
    for (const entry of entries) {
      if (entry.key.replace(/\s/g, '').toLowerCase() !== key.toLowerCase() || entry.value.type === 'null') continue;
      // An editor would ignore it, though its author believes that it is in force.
      if (entry.key !== key) throw new Mistake(entry.value, `${JSON.stringify(entry.key)} must be spelled "${key}"`);
      const value = read(entry.value, key);
      first ??= { value, line: lineAt(text, entry.value.offset) };
      if (String(value) !== String(first.value)) {
        throw new Mistake(entry.value, `${key} has another value on line ${first.line}. Keep one of the two`);
      }
    }
    return first?.value;
  }

  const filter = setting('chat.agent.networkFilter', (node, key) => readChoice(node, key, ['true', 'false']));
  const lists = {
    allowedDomains: setting('chat.agent.allowedNetworkDomains', readDomains) ?? [],
    deniedDomains: setting('chat.agent.deniedNetworkDomains', readDeniedDomains) ?? [],
  };
  const network = { filter: filter === undefined ? hasDomains(lists) : filter === 'true', ...lists };
  const dataStorage = setting('workbench.browser.dataStorage', (node, key) => readChoice(node, key, DATA_STORAGE));
  return { policy: { network }, dataStorage: dataStorage ?? 'default' };
}

/**
 * Reads the domain rules and the site-data scope from an editor's settings.json, given as text or as the file's bytes.
 * Throws, with the line, on anything that is broken or could mean two things.
 */
export function parseSettings(contents: string | Uint8Array): Settings {
  const text = textOf(contents);
  try {
    return readSettings(text);
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    throw new SyntaxError(`Invalid settings, line ${lineAt(text, error.offset)}: ${error.message}.`);
  }
}

function textOf(contents: string | Uint8Array): string {
  if (typeof contents !== 'string' && !ArrayBuffer.isView(contents)) {
    throw new TypeError('parseSettings takes the text or the bytes of a settings.json file.');
  }
  // JSON holds no null character, so zero bytes mean UTF-16, whose byte order the decoder finds.
  const text =
    typeof contents === 'string' ? contents : iconv.decode(contents, contents.includes(0) ? 'utf-16' : 'utf-8');
  const body = text.replace(/^\ufffd{2}/, '');
  const plain = body.replaceAll('\0', '');
  // UTF-16 that the caller read as UTF-8 has lost nothing if it was all ASCII.
  if (plain !== body && (plain.length * 2 !== body.length || plain.includes('\ufffd'))) {
    throw new SyntaxError("Invalid settings: this looks like UTF-16 that was read as UTF-8. Pass the file's bytes.");
  }
  // Editors accept a byte order mark, and the no-break spaces that come with text pasted from a web page.
  return plain.replace(/[\ufeff\p{Zs}]/gu, ' ');
}
