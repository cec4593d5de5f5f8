import { clip } from '../../common/text.js';
import { ignore } from '../../common/waiting.js';
import { parseJson } from '../flows/requests.js';

const MAX_FACTS = 60;
const MAX_VALUE = 200;

/** What a body holds, a line a field, with each value as JSON so that `2` and `"2"` differ. */
export async function valuesOf(body: string, contentType = ''): Promise<string[]> {
  const form = /form/.test(contentType)
    ? await new Response(body, { headers: { 'content-type': contentType } }).formData().catch(ignore)
    : undefined;
  const fields = form
    ? [...form].map(([name, value]): Leaf => [name, typeof value === 'string' ? value : `file ${value.name}`])
    : leavesOf(parseJson(body) ?? body, '', (at) => `[${at}]`);
  return fields
    .slice(0, MAX_FACTS)
    .map(([path, value]) => `${path || 'body'} = ${clip(JSON.stringify(value), MAX_VALUE)}`);
}

/** The fields of a JSON answer and their types. Its values are data, which the page's text shows if they matter. */
export function shapeFacts(body: string): string[] {
  const leaves = leavesOf(parseJson(body), '', () => '[]').filter(
    ([, value]) => typeof value !== 'object' && value !== undefined,
  );
  return [...new Set(leaves.map(([path, value]) => `${path || 'body'}: ${typeof value}`))].sort().slice(0, MAX_FACTS);
}

/** The fields that an answer had and has no more. A list that is empty now says nothing of the fields of its items. */
export function lostFields(before: string[], now: string[]): string[] {
  const isInEmptyList = (field: string): boolean => {
    const list = /^.*\[\]/.exec(field)?.[0];
    return list !== undefined && !now.some((each) => each.startsWith(list));
  };
  return before.filter((field) => !now.includes(field) && !isInEmptyList(field));
}

type Leaf = [path: string, value: unknown];

function leavesOf(value: unknown, path: string, index: (at: number) => string): Leaf[] {
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0) return [[path, value]];
  if (Array.isArray(value)) return value.flatMap((item, at) => leavesOf(item, path + index(at), index));
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, path ? `${path}.${key}` : key, index));
}
