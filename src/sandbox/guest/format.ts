/** JSON that also has a form for what `JSON.stringify` drops or rejects. */
export function toJson(root: unknown): string | undefined {
  const ancestors: { source: unknown; shown: unknown }[] = [];
  const open = new Set<unknown>();
  return JSON.stringify(root, function (this: unknown, _key: string, source: unknown): unknown {
    if (typeof source === 'bigint') return String(source);
    if (typeof source !== 'object' || source === null) return source;
    while (ancestors.length > 0 && ancestors.at(-1)?.shown !== this) open.delete(ancestors.pop()?.source);
    if (open.has(source)) return '[Circular]';
    const shown = plainForm(source);
    ancestors.push({ source, shown });
    open.add(source);
    return shown;
  });
}

function plainForm(value: object): unknown {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (value instanceof Error) return { name: value.name, message: value.message };
  if (value instanceof RegExp) return String(value);
  if (value instanceof Promise) return '[Promise: await it]';
  return value;
}

/** A value as `console.log` shows it. */
export function display(value: unknown): string {
  if (typeof value === 'function') return `[Function ${value.name}]`;
  if (typeof value !== 'object' || value instanceof Error) return String(value);
  return toJson(value) ?? 'undefined';
}

export function formatLog([first, ...rest]: unknown[]): string {
  const fill = (mark: string): string => {
    if (rest.length === 0) return mark;
    const value = display(rest.shift());
    return mark === '%c' ? '' : value;
  };
  const opening = typeof first === 'string' ? first.replace(/%[sdifoOjc]/g, fill) : display(first);
  return [opening, ...rest.map(display)].join(' ');
}
