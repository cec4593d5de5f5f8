import { authoredPart } from './vocabulary.js';

/** React's `useId`, and the counters of widget libraries. */
const GENERATED_ID = /[:«]|_r_|^(?:mui|radix|rc|el-id|ember|headlessui|react)[-_]?\w*\d/i;

/** Whether a class or an id in the selector could be another after the next build. */
export function hasGeneratedName(selector: string): boolean {
  const names =
    selector
      .replace(/\[id="(.*?)"\]/g, '#$1')
      .replace(/\[.*?\]|\\/g, '')
      .match(/\.[\w-]+|#[\w:«»-]+/g) ?? [];
  return names.some((name) =>
    name.startsWith('#') ? GENERATED_ID.test(name.slice(1)) : authoredPart(name.slice(1)) !== name.slice(1),
  );
}

/** The shortest path of tags, authored names and places that matches this element alone. */
export function stablePath(element: Element): string | undefined {
  if (element.getRootNode() !== document) return undefined;
  const steps: string[] = [];
  for (let box: Element | null = element; box; box = box.parentElement) {
    const step = stepFor(box);
    const siblings = [...(box.parentElement?.children ?? [box])];
    const isRepeated = siblings.filter((sibling) => sibling.matches(step)).length > 1;
    steps.unshift(isRepeated ? `${step}:nth-child(${siblings.indexOf(box) + 1})` : step);
    if (document.querySelectorAll(steps.join(' > ')).length === 1) break;
  }
  return steps.join(' > ');
}

function stepFor({ id, localName, classList }: Element): string {
  if (id && !/\d/.test(id) && !GENERATED_ID.test(id)) return `#${CSS.escape(id)}`;
  const name = [...classList].find(authoredPart);
  if (!name) return CSS.escape(localName);
  const part = authoredPart(name);
  return CSS.escape(localName) + (part === name ? `.${CSS.escape(name)}` : `[class*="${CSS.escape(part)}"]`);
}
