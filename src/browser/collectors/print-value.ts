/**
 * Prints `this` a few levels deep, in the notation of DevTools. It runs in the page, so it refers to nothing outside
 * itself, and it calls no getter. `logged` has the top-level properties as they were at the time of the console call.
 */
export function printValue(this: object, logged: Record<string, string>): string {
  const maxDepth = 5;
  const maxItems = 100;
  let room = 30_000;

  function print(value: unknown, parents: unknown[]): string {
    if (typeof value === 'string') return spend(`'${value.slice(0, 30_000)}'`);
    if (typeof value === 'function') return 'ƒ';
    if (typeof value !== 'object' || value === null)
      return spend(String(value) + (typeof value === 'bigint' ? 'n' : ''));
    if (parents.includes(value)) return '[circular]';
    if (value instanceof Error) {
      const inner = ['cause', 'errors'].filter((key) => Object.hasOwn(value, key) && parents.length < maxDepth);
      const causes = inner.map((key) => ` {${key}: ${property(value, key, [...parents, value])}}`);
      return spend(String(value)) + causes.join('');
    }
    if (value instanceof RegExp || value instanceof URL) return spend(String(value));
    if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
    if (typeof Node === 'function' && value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
    const kind: string = Object.getPrototypeOf(value)?.constructor?.name ?? 'Object';
    if (value === globalThis || ArrayBuffer.isView(value)) return kind;
    const isList = Array.isArray(value);
    const inside = parents.length < maxDepth ? items(value, [...parents, value]).join(', ') : '…';
    const size = value instanceof Map || value instanceof Set ? `(${value.size})` : '';
    return isList ? `[${inside}]` : `${kind === 'Object' ? '' : `${kind}${size} `}{${inside}}`;
  }

  function items(value: object, parents: unknown[]): string[] {
    const isCollection = value instanceof Map || value instanceof Set;
    const keys = isCollection || Array.isArray(value) ? value.keys() : keysOf(value, parents.length === 1);
    const printed: string[] = [];
    for (const key of keys) {
      if (printed.length === maxItems || room <= 0) return [...printed, '…'];
      if (value instanceof Map) printed.push(`${print(key, parents)} => ${print(value.get(key), parents)}`);
      else if (value instanceof Set) printed.push(print(key, parents));
      else printed.push(spend(Array.isArray(value) ? '' : `${key}: `) + property(value, key, parents));
    }
    return printed;
  }

  /** A built-in object, such as a Response, has no properties of its own, but its preview has some. */
  function keysOf(value: object, isTop: boolean): Set<string> {
    return new Set([...Object.keys(value), ...(isTop ? Object.keys(logged) : [])]);
  }

  function property(owner: object, key: string, parents: unknown[]): string {
    if (parents.length === 1 && Object.hasOwn(logged, key)) return spend(logged[key] ?? '');
    const descriptor = Object.getOwnPropertyDescriptor(owner, key);
    return descriptor?.get ? '(…)' : print(descriptor?.value, parents);
  }

  function spend(text: string): string {
    room -= text.length + 2;
    return text;
  }

  return print(this, []);
}
