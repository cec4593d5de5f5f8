import type { TagFacts } from './framework-probe.js';

const IGNORED = /<!--.*?-->|(?<=<(script|style)\b[^>]*>).*?(?=<\/\1>)/gis;
const OPENING_TAG = /<([a-z][\w.:-]*)((?:"[^"]*"|'[^']*'|[^<>"'])*)>([^<{@]*)/gi;
/** An attribute with a plain name and a plain value, which no binding or expression can change. */
const STATIC_ATTRIBUTE =
  /(?<=\s)(id|class|name|type|href|role|for|alt|placeholder|aria-label|data-[\w-]+)=(?:"([^"{&]*)"|'([^'{&]*)'|([\w-]+))/gi;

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
  const markup = source.replace(IGNORED, (part) => part.replace(/[^\n]/g, ' '));
  // `SubmitButton` may be written `submit-button`.
  const plain = (text: string): string => text.replaceAll('-', '').toLowerCase();
  let line = 1;
  let counted = 0;
  return [...markup.matchAll(OPENING_TAG)]
    .filter(([, tag = '']) => plain(tag) === plain(name))
    .map(({ 2: attributes = '', 3: text = '', index }) => {
      line += markup.slice(counted, index).split('\n').length - 1;
      counted = index;
      return {
        line,
        attributes: [...attributes.matchAll(STATIC_ATTRIBUTE)].map(([, key = '', ...values]) => [
          key.toLowerCase(),
          values.join(''),
        ]),
        text:
          /^(?:input|img|br|hr)$/.test(name) || attributes.endsWith('/')
            ? ''
            : text
                .replace(/[&}].*/s, '')
                .replace(/\s+/g, ' ')
                .trim(),
      };
    });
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
