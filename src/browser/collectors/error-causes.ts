/**
 * The lines that follow the stack of the error `this`: its `cause`, and an `AggregateError`'s errors, to any depth.
 * It runs in the page, so it refers to nothing outside itself.
 */
export function printCauses(this: Error): string {
  const maxErrors = 10;
  const seen: unknown[] = [this];
  const own = (owner: object, key: string): unknown => Object.getOwnPropertyDescriptor(owner, key)?.value;

  function describe(value: unknown): string {
    if (typeof value !== 'object' || value === null) return String(value);
    try {
      if (!(value instanceof Error)) return JSON.stringify(value);
      const frames = String(value.stack)
        .split('\n')
        .filter((line) => /^\s+at /.test(line));
      return [String(value), ...frames.slice(0, 3)].join('\n');
    } catch {
      return '{…}';
    }
  }

  function linesOf(error: object): string[] {
    const errors = own(error, 'errors');
    const parts: [label: string, value: unknown][] = Array.isArray(errors)
      ? errors.slice(0, maxErrors).map((each, at) => [`Error ${at + 1} of ${errors.length}`, each])
      : [];
    if (own(error, 'cause') !== undefined) parts.push(['Caused by', own(error, 'cause')]);
    return parts.flatMap(([label, value]) => {
      if (seen.includes(value) || seen.length > maxErrors) return [];
      seen.push(value);
      return [`\n${label}: ${describe(value)}`, ...(value instanceof Error ? linesOf(value) : [])];
    });
  }

  return linesOf(this).join('');
}
