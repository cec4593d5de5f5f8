import type { CdpResult, CdpTarget } from './cdp-targets.js';
import { printCauses } from './error-causes.js';
import { printValue } from './print-value.js';

export type RemoteObject = CdpResult<'Runtime.evaluate'>['result'];
type Preview = NonNullable<RemoteObject['preview']>;
type PreviewProperty = Preview['properties'][number];

/** Kinds of object whose description says all that DevTools shows in one line. */
const DESCRIBED = new Set(['error', 'node', 'date', 'regexp']);
/** V8 cuts the middle out of a longer string in a preview. */
const PREVIEW_STRING_CHARS = 100;

/** Joins a console call's arguments as the Console Standard says. `texts` has each as it is to be shown. */
export function formatArguments(args: RemoteObject[], texts: string[]): string {
  const [first = '', ...rest] = texts;
  if (args[0]?.type !== 'string' || rest.length === 0) return texts.join(' ');
  // V8 has already converted the arguments of %s, %d, %i and %f.
  const formatted = first.replace(/%[sdifoOc%]/g, (specifier) => {
    if (specifier === '%%') return '%';
    const text = rest.shift();
    return text === undefined ? specifier : specifier === '%c' ? '' : text;
  });
  return [formatted, ...rest].join(' ');
}

/** A value as it was when it was logged, one level deep. */
export function previewText({ type, subtype, value, description, preview }: RemoteObject): string {
  if (type === 'string') return value;
  if (type === 'function') return functionText(description);
  if (subtype === 'node') return `<${description}>`;
  return preview && !DESCRIBED.has(subtype ?? '') ? objectText(preview) : (description ?? String(value));
}

/** Whether the preview leaves out something that the page could still tell. */
export function isAbridged({ type, subtype, preview }: RemoteObject): boolean {
  if (subtype === 'error')
    return !preview || preview.overflow || preview.properties.some(({ name }) => /^(?:cause|errors)$/.test(name));
  if (type !== 'object' || ![undefined, 'array', 'map', 'set', 'proxy'].includes(subtype)) return false;
  if (!preview || preview.overflow || subtype === 'proxy') return true;
  const hasObjects = preview.entries?.some(({ key, value }) => key?.type === 'object' || value.type === 'object');
  return hasObjects === true || !preview.properties.every(isWhole);
}

/** The value with what is nested in it. As in DevTools, the nested parts are read a moment after the call. */
export async function expandedText(target: CdpTarget, object: RemoteObject): Promise<string> {
  if (!isAbridged(object)) return previewText(object);
  const logged = (object.preview?.properties ?? []).filter(isWhole).map((each) => [each.name, propertyText(each)]);
  const isError = object.subtype === 'error';
  try {
    const { result } = await target.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: String(isError ? printCauses : printValue),
      arguments: [{ value: Object.fromEntries(logged) }],
      silent: true,
    });
    return result.type === 'string' ? (isError ? previewText(object) : '') + result.value : previewText(object);
  } catch {
    return previewText(object);
  }
}

function isWhole({ type, subtype, value = '' }: PreviewProperty): boolean {
  return type === 'object' ? subtype === 'null' : value.length < PREVIEW_STRING_CHARS;
}

function objectText({ type, subtype, description = '', properties, entries, overflow }: Preview): string {
  if (type !== 'object' || subtype === 'null' || DESCRIBED.has(subtype ?? '')) {
    return propertyText({ name: '', type, subtype, value: description });
  }
  const isList = subtype === 'array' || subtype === 'typedarray';
  const items =
    entries?.map(({ key, value }) => (key ? `${objectText(key)} => ` : '') + objectText(value)) ??
    properties.map((each) => (isList && /^\d+$/.test(each.name) ? '' : `${each.name}: `) + propertyText(each));
  const inside = [...items, ...(overflow ? ['…'] : [])].join(', ');
  const name = /^(?:Object|Array\(\d+\))$/.test(description) ? '' : `${description} `;
  return isList ? `${name}[${inside}]` : `${name}{${inside}}`;
}

function propertyText({ type, value = '' }: PreviewProperty): string {
  // What is left of a cut string could be half a secret, which redaction would not recognize.
  if (type === 'string') return value.length < PREVIEW_STRING_CHARS ? `'${value}'` : "'…'";
  if (type === 'function') return 'ƒ';
  if (type === 'accessor') return '(…)';
  return value === 'Object' ? '{…}' : value;
}

function functionText(source = ''): string {
  return `ƒ ${/^(?:async )?(?:function\*?|class) ?([\w$]*)/.exec(source)?.[1] ?? ''}()`;
}
