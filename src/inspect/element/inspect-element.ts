import { locatorOf } from '../../browser/input/locator.js';
import type { Operation } from '../../browser/tab/operation.js';
import type { ElementBox } from '../../page/calls/inspect.js';
import { refsIn } from '../../snapshot/lines.js';
import { withSources } from '../sources/source-resolver.js';
import type { ComponentSite } from './component.js';
import type { ElementLookup, PageElement, StyleRule, StyleTrace } from './element-lookup.js';

const BOX_PROPERTIES = ['display', 'position', 'margin', 'border-width', 'padding'];

/** What `inspect_element` and `pickElement` tell of an element. */
export interface ElementData {
  ref: string;
  /** As a snapshot shows it, such as `button "Save" [e4]`. */
  control: string;
  /** Its opening tag, with its id and classes. */
  tag: string;
  framework?: 'React' | 'Vue' | 'Svelte' | 'Angular';
  /** Where its tag is written, then where each component around it is used. */
  sites: ComponentSite[];
  /** Missing if it is not rendered. */
  box?: ElementBox;
  /** The computed `display`, `position`, `margin`, `border-width` and `padding`. */
  layout: Record<string, string>;
  /** The source of a Playwright locator that matches it alone. */
  locator?: string;
  /** For the properties that were asked for. */
  styles: StyleTrace[];
  /** If none was asked for: the page's strongest rules for it, strongest first. */
  rules: StyleRule[];
}

export async function inspectElement(
  operation: Operation,
  element: PageElement,
  css: string[] = [],
): Promise<ElementData> {
  const { tab } = operation;
  const { world, handle } = element;
  const [control = ''] = await tab.refs.number(world, (numbers) => operation.call(world, 'list', numbers, [handle]));
  const refs = refsIn(control);
  tab.snapshots.recordSighting(tab.refs.serial, refs);
  const [{ tag, id, classes, box }, { computed: layout }, locator] = await Promise.all([
    operation.call(world, 'outline', handle),
    operation.call(world, 'styleFacts', handle, BOX_PROPERTIES, []),
    locatorOf(operation, element),
  ]);
  const found = await withElementSources(operation, element, async (lookup) => ({
    ...(await lookup.origin()),
    styles: css.length > 0 ? await lookup.styles(css) : [],
    rules: css.length > 0 ? [] : await lookup.rules(),
  }));
  return {
    ref: `e${[...refs][0]}`,
    control,
    tag: `<${tag}${id && ` id="${id}"`}${classes && ` class="${classes}"`}>`,
    box,
    layout: Object.fromEntries(BOX_PROPERTIES.map((name) => [name, layout[name] ?? ''])),
    locator,
    ...found,
  };
}

/** Runs `work` with a way to ask where an element and its styles come from. */
export async function withElementSources<T>(
  operation: Operation,
  element: PageElement,
  work: (lookup: ElementLookup) => Promise<T>,
): Promise<T> {
  // Loaded on first use, since it brings the HTML and CSS parsers.
  const { ElementLookup } = await import('./element-lookup.js');
  const { world, handle } = element;
  const ms = operation.limits.actionTimeoutMs;
  return withSources(operation.tab, world.session, ms, async (sources) => {
    const { backendNodeId } = await operation.step(() => world.describe(handle));
    const lookup = new ElementLookup(element, backendNodeId, sources);
    return operation.step(() => work(lookup), 2 * ms).finally(() => lookup.close());
  });
}
