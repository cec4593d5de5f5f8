/**
 * What the page's world can tell ours about an element. A `root` listens on behalf of a framework's whole tree. The
 * style sheet of an `edited` element may have been changed by a script.
 */
export type Fact = 'press' | 'hover' | 'drop' | 'scroll' | 'keys' | 'root' | 'edited';

type Found = (element: Element, fact: Fact) => void;
type Handlers = Record<PropertyKey, unknown>;

const { ownKeys } = Reflect;

/** What a handler for each of these events says of its element. */
export const FACTS: Record<string, Fact | undefined> = Object.setPrototypeOf(
  {
    click: 'press',
    contextmenu: 'press',
    dblclick: 'press',
    doubleclick: 'press',
    mousedown: 'press',
    mouseup: 'press',
    pointerdown: 'press',
    pointerup: 'press',
    mouseenter: 'hover',
    mouseover: 'hover',
    pointerenter: 'hover',
    dragover: 'drop',
    drop: 'drop',
    wheel: 'scroll',
    mousewheel: 'scroll',
    keydown: 'keys',
    keypress: 'keys',
    keyup: 'keys',
    // Nothing else has a use for this one, but React asks for every event that there is.
    gotpointercapture: 'root',
  },
  null,
);

/** Finds the handlers that a framework keeps on its elements, and calls from one listener far above them. */
export function findDelegated(root: Document | ShadowRoot, hasReact: boolean, found: Found): void {
  if (!(hasReact || '__svelte' in window || '_$DX_DELEGATE' in document)) return;
  const elements = root.querySelectorAll('*');
  for (let index = 0, { length } = elements; index < length; index++) inspect(elements[index] as Element, found);
}

function inspect(element: Element, found: Found): void {
  const own = element as unknown as Record<PropertyKey, Handlers>;
  const keys = ownKeys(element);
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index] as string | symbol;
    // Svelte has a table of handlers under a symbol, React has `onClick` among its props.
    if (typeof key === 'symbol') inspectTable(element, key.description === 'events' ? own[key] : undefined, found);
    else if (key.startsWith('__reactProps$')) inspectTable(element, own[key], found);
    // Solid has `$$click`, and earlier Svelte `__click`.
    else if ((key.startsWith('$$') || key.startsWith('__')) && own[key]) tell(element, key.slice(2), found);
  }
}

function inspectTable(element: Element, table: Handlers | undefined, found: Found): void {
  for (const name in table) {
    if (typeof table[name] === 'function')
      tell(element, name.startsWith('on') ? name.slice(2).toLowerCase() : name, found);
  }
}

function tell(element: Element, type: string, found: Found): void {
  const fact = FACTS[type];
  if (fact && fact !== 'root') found(element, fact);
}

/** Finds the targets of `$(root).on('click', '.row', …)`, and returns whether `root` has such handlers. */
export function findJQuery(root: Document | Element, found: Found): boolean {
  type Events = Record<string, { selector?: string }[]> | undefined;
  const { jQuery } = window as unknown as { jQuery?: { _data?(node: Node, key: 'events'): Events } };
  const events = jQuery?._data?.(root, 'events') ?? {};
  let delegates = false;
  for (const type in events) {
    const handlers = (FACTS[type] === 'press' && events[type]) || [];
    for (let index = 0; index < handlers.length; index++) {
      const selector = handlers[index]?.selector;
      if (!selector) continue;
      delegates = true;
      // `:is` passes over what only jQuery understands.
      for (const element of root.querySelectorAll(`:is(${selector})`)) found(element, 'press');
    }
  }
  return delegates;
}
