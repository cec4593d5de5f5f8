import { referencedElements } from '../aria-references.js';
import type { ComposedTree } from '../composed-tree.js';
import type { BlockCache } from './block-cache.js';
import { overflows } from './clipping.js';
import type { Control } from './controls.js';
import type { HoverEffects } from './hover.js';
import { type Budget, DEEPEST_BY_RECURSION } from './limits.js';
import type { Place } from './place.js';
import { isPlain, isPlainControl } from './plain.js';
import { isScrollable } from './scrollable.js';
import type { Digest } from './sheets.js';
import type { Singled, StyleInfo } from './style-info.js';
import type { ShownControl } from './successors.js';
import { isCollapsed } from './visibility.js';
import type { SnapshotWriter } from './writer.js';

/** Where a walk puts what it reads. */
interface Outputs {
  writer: SnapshotWriter;
  controls: ShownControl[];
  budget: Budget;
}

/** What a walk has found out before it begins. */
interface Findings {
  digest: Digest;
  singled: Singled | undefined;
  hover: HoverEffects;
  /** Elements that it reads in a special way. */
  special: (Element | null | undefined)[];
}

/** One walk's use of the cache: it copies the blocks that still hold, and stores those that it has to read. */
export class BlockReuse {
  readonly #cache: BlockCache;
  readonly #tree: ComposedTree;
  readonly #outputs: Outputs;
  readonly #clippers: Element[] = [];
  #doubts = 0;

  /** Brings the cache up to date. There is no reuse on a page whose style sheets we cannot follow. */
  static start(cache: BlockCache, tree: ComposedTree, outputs: Outputs, findings: Findings): BlockReuse | undefined {
    const { digest, singled, hover, special } = findings;
    if (!singled || !tree.hooks.watchesSheets()) return void cache.clear();
    const { activeElement, designMode, compatMode } = document;
    const active = activeElement ? referencedElements(activeElement, 'aria-activedescendant') : [];
    const all = [...special, ...active, ...hover.controls, ...hover.triggers, ...hover.revealed, ...hover.offScreen];
    const global = [digest, designMode, compatMode, innerWidth, innerHeight];
    cache.update({ global, singled, special: all.filter((element) => element instanceof Element) });
    return new BlockReuse(cache, tree, outputs);
  }

  private constructor(cache: BlockCache, tree: ComposedTree, outputs: Outputs) {
    this.#cache = cache;
    this.#tree = tree;
    this.#outputs = outputs;
  }

  /** What is being read could change unseen, so no block around it is stored. */
  doubt(): void {
    this.#doubts++;
  }

  /** Takes note of an element that is about to be read, and returns whether a block may hold it. */
  admit({ element, info, visibility, region, depth }: Place, above: Place): boolean {
    // What is very deep is read out of turn. The items of a list that sorts by dragging depend on their neighbours.
    const isApart =
      visibility !== '' ||
      above.isRichText ||
      depth >= DEEPEST_BY_RECURSION ||
      this.#tree.hooks.knows(above.element, 'drop');
    const isAdmitted = !isApart && region?.cuts === false && isPlain(element, info, this.#tree);
    if (!isAdmitted) this.doubt();
    else if (info.overflow !== 'visible') this.#clippers.push(element);
    return isAdmitted;
  }

  admitHidden(element: Element, info: StyleInfo): void {
    if (!isPlain(element, info, this.#tree)) this.doubt();
  }

  admitControl({ element, info }: Place, control: Control): void {
    if (!isPlainControl(element, info, control, this.#tree)) this.doubt();
  }

  /** Writes an element that begins and ends a line: from the cache, or else through `walk`. */
  write(element: Element, above: Place, walk: () => void): void {
    const { writer, controls, budget } = this.#outputs;
    const { indent, lines } = writer;
    const isInControl = above.muted || above.isPart || above.owner !== undefined || above.bar !== undefined;
    const standsAlone =
      writer.isAtLineStart && !isInControl && !above.visibility && above.region?.cuts === false && !above.isRichText;
    const known = standsAlone ? this.#cache.get(element) : undefined;
    if (known?.indent === indent && !known.clippers.some(hidesContent) && budget.spend(known.spending)) {
      append(lines, known.lines);
      append(controls, known.controls);
      append(this.#clippers, known.clippers);
      return;
    }

    const doubts = this.#doubts;
    const [firstLine, firstControl, firstClipper] = [lines.length, controls.length, this.#clippers.length];
    const spent = budget.spent;
    walk();
    const isCertain = standsAlone && doubts === this.#doubts && !budget.cut;
    const block = isCertain && {
      indent,
      lines: lines.slice(firstLine),
      controls: controls.slice(firstControl),
      clippers: this.#clippers.slice(firstClipper),
      spending: budget.since(spent),
    };
    this.#cache.set(element, block || undefined);
  }
}

function hidesContent(box: Element): boolean {
  return (
    isCollapsed(box) || isScrollable(box) || (overflows(box) && /hidden|clip/.test(getComputedStyle(box).overflow))
  );
}

/** A spread would overflow the stack on a huge table. */
function append<Item>(list: Item[], items: Item[]): void {
  for (const item of items) list.push(item);
}
