import { parseTags } from '../sources/parse-html.js';
import type { TagFacts } from './framework-probe.js';

/** Attributes that no framework rewrites. JSX has its own names for two of them. */
const PLAIN_ATTRIBUTE = /^(?:id|class|name|type|href|role|for|alt|placeholder|aria-label|data-[\w-]+)$/;
const JSX_NAMES: Record<string, string> = { classname: 'class', htmlfor: 'for' };
/** Where an expression or a block of a template begins or ends. */
const DYNAMIC = /[{}@].*/s;

interface OpeningTag {
  line: number;
  attributes: [name: string, value: string][];
  /** The static text that follows it. */
  text: string;
}

/** The line of the one tag in a template that could have made the element. */
export function lineInTemplate(template: string, facts: TagFacts): number | undefined {
  const fitting = tagsIn(template, facts.name).filter((tag) => fits(tag, facts));
  if (fitting.length < 2) return fitting[0]?.line;
  // A bare tag fits every element of its name, so one that agrees on more has the better claim.
  const [best, next] = fitting.toSorted((a, b) => evidenceOf(b) - evidenceOf(a));
  return facts.attributes && best && next && evidenceOf(best) > evidenceOf(next) ? best.line : undefined;
}

/** As for a template, but scripts may have changed the element or made it, so a bare tag proves nothing. */
export function lineInHtml(
  html: string,
  facts: TagFacts,
  { index, total }: { index: number; total: number },
): number | undefined {
  const tags = tagsIn(html, facts.name);
  const id = facts.attributes?.id;
  const byId = tags.filter(({ attributes }) => attributes.some(([name, value]) => name === 'id' && value === id));
  if (byId.length === 1) return byId[0]?.line;
  const byOrder = tags.length === total ? tags[index] : undefined;
  if (byOrder && (total === 1 || fits(byOrder, facts))) return byOrder.line;
  const fitting = tags.filter((tag) => fits(tag, facts) && tag.text !== '' && tag.text === facts.text);
  return fitting.length === 1 ? fitting[0]?.line : undefined;
}

function tagsIn(source: string, name: string): OpeningTag[] {
  // `SubmitButton` may be written `submit-button`.
  const plain = (text: string): string => text.replaceAll('-', '').toLowerCase();
  return parseTags(source)
    .filter((tag) => plain(tag.name) === plain(name))
    .map(({ line, attributes, text }) => ({
      line,
      attributes: Object.entries(attributes)
        .map(([key, value]): [string, string] => [Object.hasOwn(JSX_NAMES, key) ? (JSX_NAMES[key] ?? key) : key, value])
        .filter(([key, value]) => PLAIN_ATTRIBUTE.test(key) && !value.includes('{')),
      // An arrow function in JSX ends the tag early, and what follows it is code.
      text: Object.values(attributes).some((value) => value.split('{').length > value.split('}').length)
        ? ''
        : text.replace(DYNAMIC, '').replace(/\s+/g, ' ').trim(),
    }));
}

function fits(tag: OpeningTag, { attributes, text = '' }: TagFacts): boolean {
  if (!attributes) return true;
  const classes = attributes.class?.split(/\s+/) ?? [];
  const agrees = ([name, value]: [string, string]): boolean =>
    name === 'class' ? value.split(/\s+/).every((each) => !each || classes.includes(each)) : attributes[name] === value;
  return tag.attributes.every(agrees) && text.startsWith(tag.text.slice(0, 200));
}

function evidenceOf({ attributes, text }: OpeningTag): number {
  return attributes.length + (text ? 1 : 0);
}
