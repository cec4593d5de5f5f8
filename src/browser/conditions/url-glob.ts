const MAX_LENGTH = 500;
const MAX_ALTERNATIVES = 50;
const ORIGIN = /^[a-z]+:\/\/[^/]*/i;
const WILDCARDS: Record<string, string> = { '**': '.*', '*': '[^/]*' };

/** What is wrong with a glob, if anything is. */
export function globProblem(glob: string): string | undefined {
  if (glob.length > MAX_LENGTH) return `a glob can have at most ${MAX_LENGTH} characters`;
  if (/[\s\\^|]|\$$|\*{3}|\.[*+]\/?$(?<!\w\.\*)/.test(glob))
    return 'expected a glob such as /api/items/*, with no spaces, and not a regular expression';
  if (/[{}[\]]/.test(glob.replace(/\{[^{}]*\}|\[[^[\]]*\]/g, ''))) return 'its braces or brackets do not pair up';
  const counts = (glob.match(/\{[^}]*\}/g) ?? []).map((group) => group.split(',').length);
  const alternatives = counts.reduce((product, each) => product * each, 1);
  return alternatives > MAX_ALTERNATIVES ? `a glob can have at most ${MAX_ALTERNATIVES} alternatives` : undefined;
}

/**
 * As in Playwright, `*` stops at a slash, `**` does not, `{a,b}` is either, and `?` is itself. Beyond that, a path
 * matches on any server, and a glob with no `?` matches with any query.
 */
export class UrlGlob {
  /** Whether it is matched against a URL's path, and not the whole of it. */
  readonly #isPath: boolean;
  readonly #hasQuery: boolean;
  /** Each is a list of wildcards and characters. */
  readonly #alternatives: string[][];

  constructor(glob: string) {
    this.#isPath = glob.startsWith('/');
    this.#hasQuery = glob.includes('?');
    const whole =
      this.#isPath || ORIGIN.test(glob)
        ? glob
        : glob.replace(/^\*+|^(?:\.\/)?/, (start) => (start.startsWith('*') ? '**' : '**/'));
    const escaped = whole.replace(/[^\p{ASCII}]+/gu, (text) => encodeURI(text.toWellFormed()));
    this.#alternatives = expanded(escaped).map((each) => [...(each.match(/\*\*?|./g) ?? [])]);
  }

  /** For `Fetch.enable`: these match at least all that the glob does. */
  get patterns(): string[] {
    const patternOf = (parts: string[]): string => `*${parts.join('').replaceAll('?', '\\?')}*`.replace(/\*+/g, '*');
    return this.#alternatives.map(patternOf);
  }

  /** The source of a regular expression that matches the same URLs. */
  get source(): string {
    const sourceOf = (parts: string[]): string =>
      parts
        .map(
          (part) =>
            (this.#hasQuery ? WILDCARDS : { '**': '[^?]*', '*': '[^/?]*' })[part] ??
            part.replace(/[\\^$.+?()[\]{}|/]/, '\\$&'),
        )
        .join('');
    const choices = this.#alternatives.map(sourceOf);
    const choice = choices.length > 1 ? `(?:${choices.join('|')})` : choices[0];
    return `^${this.#isPath ? String.raw`\w+:\/\/[^/]+` : ''}${choice}${this.#hasQuery ? '$' : String.raw`(?:\?|$)`}`;
  }

  matches(url: string): boolean {
    const compared = (this.#isPath ? url.replace(ORIGIN, '') : url).replace(this.#hasQuery ? /#.*/s : /[?#].*/s, '');
    return this.#alternatives.some((parts) => matchesParts(parts, compared));
  }
}

function expanded(glob: string): string[] {
  const [group, inside = ''] = /\{([^{}]*)\}/.exec(glob) ?? [];
  return group ? inside.split(',').flatMap((choice) => expanded(glob.replace(group, () => choice))) : [glob];
}

/** Follows every reading at once. A regular expression with many wildcards could hold up the host for minutes. */
function matchesParts(parts: string[], text: string): boolean {
  const withSkips = (positions: number[]): Set<number> => {
    const all = new Set(positions);
    for (const at of all) if (parts[at]?.startsWith('*')) all.add(at + 1);
    return all;
  };
  let positions = withSkips([0]);
  for (const character of text) {
    const next = [...positions].flatMap((at) => {
      if (parts[at] === '**' || (parts[at] === '*' && character !== '/')) return at;
      return parts[at] === character ? at + 1 : [];
    });
    positions = withSkips(next);
  }
  return positions.has(parts.length);
}
