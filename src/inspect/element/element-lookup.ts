import type { IsolatedWorld } from '../../browser/frames/isolated-world.js';
import { invalidCall } from '../../common/failure.js';
import type { Handle } from '../../page/protocol.js';
import type { SourcePlace } from '../sources/place.js';
import type { SourceResolver } from '../sources/source-resolver.js';
import { blocksOf, cascadeOf, type Declaration, declarationsOf, type StyleBlock } from './cascade.js';
import { type Origin, originOf } from './component.js';
import { StyleSheets } from './style-sheets.js';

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

export interface PageElement {
  world: IsolatedWorld;
  handle: Handle;
}

/** Finds where one element and its styles are written. Call `close` when done. */
export class ElementLookup {
  readonly #element: PageElement;
  readonly #backendNodeId: number;
  readonly #sources: SourceResolver;
  readonly #sheets: StyleSheets;

  constructor(element: PageElement, backendNodeId: number, sources: SourceResolver) {
    this.#element = element;
    this.#backendNodeId = backendNodeId;
    this.#sources = sources;
    this.#sheets = new StyleSheets(element.world.session, sources);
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
        const shown = cascade.filter((each) => !each.block.isBrowserDefault || each === firstDefault);
        const described = await Promise.all(shown.slice(0, MAX_RULES).map((each) => this.#describe(each)));
        const winner = described[0]?.isValid ? described.shift() : undefined;
        const isAnimated = covers.some((each) => facts.animated.includes(each));
        return { property: name, value: facts.computed[name] ?? '', winner, overridden: described, isAnimated };
      }),
    );
  }

  close(): void {
    this.#sheets.close();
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
