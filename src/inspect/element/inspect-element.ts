import type { IsolatedWorld } from '../../browser/frames/isolated-world.js';
import { locatorOf } from '../../browser/input/locator.js';
import type { Operation } from '../../browser/tab/operation.js';
import { invalidCall } from '../../common/failure.js';
import type { ElementBox } from '../../page/calls/inspect.js';
import type { Handle } from '../../page/protocol.js';
import { refsIn } from '../../snapshot/lines.js';
import type { SourcePlace } from '../sources/place.js';
import { type SourceResolver, withSources } from '../sources/source-resolver.js';
import { blocksOf, cascadeOf, type Declaration, declarationsOf, type StyleBlock } from './cascade.js';
import { type ComponentSite, type Origin, originOf } from './component.js';
import { StyleSheets } from './style-sheets.js';

const BOX_PROPERTIES = ['display', 'position', 'margin', 'border-width', 'padding'];
const FLOW_PROPERTIES = ['direction', 'writing-mode'];
const MAX_RULES = 10;

/** A rule that applies to an element. */
export interface StyleRule {
  /** With the `@media` and `@layer` around it, or `the style attribute`. */
  selector: string;
  /** With no line, the file from which a tool such as Tailwind generated it. Missing if a script made it. */
  place?: SourcePlace;
  isBrowserDefault: boolean;
}

/** One rule's value for a property. */
export interface StyleDeclaration extends StyleRule {
  /** As it was written, such as `margin: 0 auto !important`. */
  text: string;
  /** Whether it is an ancestor's. */
  isInherited: boolean;
  /** False for a value that the browser ignores. */
  isValid: boolean;
}

/** Why a property has its value. A shorthand whose parts come from different rules has one for each part. */
export interface StyleTrace {
  property: string;
  /** The computed value. */
  value: string;
  /** Missing if no rule sets it. */
  winner?: StyleDeclaration;
  /** Strongest first. */
  overridden: StyleDeclaration[];
  /** Whether an animation or a transition is changing it, which beats the rules. */
  isAnimated: boolean;
}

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

export interface PageElement {
  world: IsolatedWorld;
  handle: Handle;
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
export function withElementSources<T>(
  operation: Operation,
  element: PageElement,
  work: (lookup: ElementLookup) => Promise<T>,
): Promise<T> {
  const { world, handle } = element;
  const ms = operation.limits.actionTimeoutMs;
  return withSources(operation.tab, world.session, ms, async (sources) => {
    const { backendNodeId } = await operation.step(() => world.describe(handle));
    const sheets = new StyleSheets(world.session, sources);
    const lookup = new ElementLookup(element, backendNodeId, sources, sheets);
    return operation.step(() => work(lookup), 2 * ms).finally(() => sheets.close());
  });
}

class ElementLookup {
  readonly #element: PageElement;
  readonly #backendNodeId: number;
  readonly #sources: SourceResolver;
  readonly #sheets: StyleSheets;

  constructor(element: PageElement, backendNodeId: number, sources: SourceResolver, sheets: StyleSheets) {
    this.#element = element;
    this.#backendNodeId = backendNodeId;
    this.#sources = sources;
    this.#sheets = sheets;
  }

  origin(): Promise<Origin> {
    return originOf(this.#element.world.session, this.#backendNodeId, this.#sources);
  }

  async rules(): Promise<StyleRule[]> {
    const blocks = blocksOf(await this.#sheets.matching(this.#backendNodeId));
    const own = blocks.filter(({ depth, isBrowserDefault }) => depth === 0 && !isBrowserDefault);
    return Promise.all(
      own
        .toReversed()
        .slice(0, MAX_RULES)
        .map((block) => this.#ruleOf(block)),
    );
  }

  async styles(properties: string[]): Promise<StyleTrace[]> {
    const { world, handle } = this.#element;
    const declarations = blocksOf(await this.#sheets.matching(this.#backendNodeId)).flatMap(declarationsOf);
    const declared = [...new Set(declarations.map(({ name }) => name))];
    const facts = await world.call('styleFacts', handle, [...properties, ...FLOW_PROPERTIES], declared);
    const parts = properties.flatMap((property) => {
      const longhands = facts.longhands[property] ?? [];
      if (longhands.length === 0)
        throw invalidCall(`css: ${JSON.stringify(property)} is not a CSS property. Give names, such as "color".`);
      const all = longhands.map((name) => ({ name, covers: [name], cascade: cascadeOf(name, declarations, facts) }));
      if (!all.every(({ cascade }) => cascade[0] === all[0]?.cascade[0]))
        return all.filter(({ cascade }) => cascade.length > 0);
      return { name: property, covers: longhands, cascade: [...new Set(all.flatMap(({ cascade }) => cascade))] };
    });
    return Promise.all(
      parts.map(async ({ name, covers, cascade }) => {
        const firstDefault = cascade.find(({ block }) => block.isBrowserDefault);
        const telling = cascade.filter((each) => !each.block.isBrowserDefault || each === firstDefault);
        const described = await Promise.all(telling.slice(0, MAX_RULES).map((each) => this.#describe(each)));
        const winner = described[0]?.isValid ? described.shift() : undefined;
        const isAnimated = covers.some((each) => facts.animated.includes(each));
        return { property: name, value: facts.computed[name] ?? '', winner, overridden: described, isAnimated };
      }),
    );
  }

  async #describe({ block, name, value, isImportant, isValid }: Declaration): Promise<StyleDeclaration> {
    const text = `${name}: ${value}${isImportant ? ' !important' : ''}`;
    return { ...(await this.#ruleOf(block)), text, isInherited: block.depth > 0, isValid };
  }

  async #ruleOf({ selector, rule, isBrowserDefault }: StyleBlock): Promise<StyleRule> {
    const place = rule && !isBrowserDefault ? await this.#sheets.placeOf(rule) : undefined;
    return { selector, isBrowserDefault, ...(place && { place }) };
  }
}
