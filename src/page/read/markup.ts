/** What an element's attributes say of how it is operated. */
export interface MarkupActions {
  press: boolean;
  drop: boolean;
  drag: boolean;
  edit: boolean;
}

const PRESS_ATTRIBUTES =
  'onclick ondblclick onmousedown onpointerdown oncontextmenu ng-click data-toggle data-bs-toggle data-bs-dismiss';
/** With an arrow, `data-action` names an event that need not be a press. */
const TAKES_PRESSES = `${PRESS_ATTRIBUTES.replace(/\S+ ?/g, (name) => `[${name.trim()}],`)}[data-action]:not([data-action*="->"])`;
const NO_ACTIONS: MarkupActions = { press: false, drop: false, drag: false, edit: false };

/** The attributes that bear on an element's style, role or offers, and whether they do so by their value. */
const RELEVANT_ATTRIBUTES = new Map([
  ...`class style role hidden align wrap contenteditable draggable data-action type list size cursor display font-size
    opacity overflow text-decoration visibility color bgcolor background fill fill-opacity clip-path`
    .split(/\s+/)
    .map((name) => [name, true] as const),
  ...`href xlink:href nowrap disabled multiple controls ondrop ${PRESS_ATTRIBUTES}`
    .split(' ')
    .map((name) => [name, false] as const),
]);
/** The browser's own sheet styles these by their state or their place. */
const ONE_OF_A_KIND = new Set(['audio', 'details', 'dialog', 'embed', 'legend', 'math', 'summary']);

/** The same text for elements whose markup makes no difference to a reading; none where markup does not tell. */
export function markupKeyOf(element: Element): string | undefined {
  let kind = element.localName;
  if (ONE_OF_A_KIND.has(kind)) return undefined;
  if (!element.hasAttributes()) return kind;
  for (const name of element.getAttributeNames()) {
    if (name === 'popover') return undefined;
    const byValue = RELEVANT_ATTRIBUTES.get(name);
    if (byValue !== undefined) kind += `\0${name}=${byValue ? element.getAttribute(name) : ''}`;
  }
  return kind;
}

export function markupActionsOf(element: Element): MarkupActions {
  if (!element.hasAttributes()) return NO_ACTIONS;
  return {
    press: element.matches(TAKES_PRESSES),
    drop: element.hasAttribute('ondrop'),
    drag: element.getAttribute('draggable') === 'true',
    edit: element.hasAttribute('contenteditable'),
  };
}
