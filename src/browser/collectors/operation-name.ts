/** What a request asks for, where every call goes to one URL. */
export interface OperationName {
  name: string;
  /** A GraphQL query, which changes nothing although it is a POST. */
  isQuery: boolean;
}

const GRAPHQL = /(?:^|[\s}])(query|mutation|subscription)\b\s*(\w*)[^{]{0,2000}\{\s*(\w*)/;
const NAME = /^[A-Za-z_][\w./:-]{0,60}$/;
const NAMING_KEYS = ['operationName', 'method', 'action', 'operation', 'op', 'command', 'procedure'];
const MAX_NAMED = 3;

/** From the body of GraphQL, JSON-RPC and the like, or of a batch of them. */
export function operationIn(body = ''): OperationName | undefined {
  let calls: unknown[];
  try {
    calls = /^\s*[[{]/.test(body) ? [JSON.parse(body)].flat() : [{ action: new URLSearchParams(body).get('action') }];
  } catch {
    return undefined;
  }
  const named = calls.flatMap((call) => operationOf(Object(call)) ?? []);
  if (named.length === 0) return undefined;
  const names = [...new Set(named.map(({ name }) => name))];
  const name = names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ', …' : '');
  return { name, isQuery: named.every(({ isQuery }) => isQuery) };
}

function operationOf(call: Record<string, unknown>): OperationName | undefined {
  const given = NAMING_KEYS.map((key) => call[key]).find((each) => typeof each === 'string' && NAME.test(each));
  const query = typeof call.query === 'string' ? call.query.slice(0, 20_000).replace(/^\s*\{/, 'query {') : '';
  const [, kind, own, field] = GRAPHQL.exec(query) ?? [];
  const name = given ?? (own || field)?.slice(0, 60);
  return name ? { name: String(name), isQuery: kind !== undefined && !/\bmutation\b/.test(query) } : undefined;
}
