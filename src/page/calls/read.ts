import { clip, oneLine } from '../../common/text.js';
import { formatControl } from '../../snapshot/lines.js';
import { patchBetween, type TextPatch } from '../../snapshot/patch.js';
import type { PageMemory } from '../../snapshot/succession.js';
import type { Sighting } from '../../snapshot/view.js';
import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';
import { BlockCache } from '../read/block-cache.js';
import { possibleHosts } from '../read/closed-roots.js';
import { describe, Walk } from '../read/index.js';
import { type ShownControl, Successors } from '../read/successors.js';

type SentText = { patch: TextPatch; traits?: TextPatch };

/** Reads the document, and tells whether a ref is still what a reading showed. */
export class ReadCalls extends EngineMethodGroup {
  readonly #blocks = new BlockCache(this.state.hooks);
  readonly #successors = new Successors(this.state);
  #lastSent = { serial: 0, text: '', traits: '' };
  #refsTakenBack = 0;
  #unsearchedRoots: ParentNode[] = [document];

  /** `previous` is the document before this one, whose refs may carry over. Those that have are `inherited`. */
  read(
    numbering: wire.Numbering,
    request: wire.ReadRequest,
    previous?: PageMemory,
  ): { value: wire.Reading & SentText & { inherited: number[] }; nextRef: number } {
    this.state.hooks.sync();
    const root = request.root === undefined ? document.documentElement : this.state.element(request.root);
    return this.state.refs.numbered(numbering, () => {
      const { tree, refs, sensitive, identity } = this.state;
      const blocks = request.root === undefined && !request.urls ? this.#blocks : undefined;
      if (request.fresh || refs.takenBack !== this.#refsTakenBack) this.#blocks.clear();
      this.#refsTakenBack = refs.takenBack;
      const walk = new Walk({ tree, refs, sensitive }, request, blocks);
      const text = root ? walk.read(root) : '';
      const shown = walk.controls.all;
      identity.record(numbering.serial, shown, (row) => blocks?.isUnchanged(row) ?? false);
      if (previous) this.#successors.follow(previous);
      if (request.root === undefined) this.state.shadowRoots = walk.shadowRoots;
      return {
        ...(blocks ? this.#keepRefs(text, shown, numbering, request.knownSerial) : { patch: patchBetween('', text) }),
        inherited: this.#successors.inherited.splice(0),
        frames: walk.frames.map((frame) => refs.hold(frame)),
        title: document.title,
        url: location.href,
        targetLine: walk.targetLine,
        protectedValues: this.state.protectedValues(),
      };
    });
  }

  /** The elements that may have a declared, closed shadow root, among those that have not been asked about. */
  possibleHosts(): Element[] {
    this.state.hooks.sync();
    return possibleHosts(this.#unsearchedRoots.splice(0), this.state.tree);
  }

  adoptShadowRoot(root: ShadowRoot): void {
    this.state.hooks.noteShadowRoot(root);
    this.#unsearchedRoots.push(root);
  }

  /** A line with a ref for each element, control or not. */
  list(numbering: wire.Numbering, handles: wire.Handle[]): { value: string[]; nextRef: number } {
    return this.state.refs.numbered(numbering, () =>
      handles.map((handle) => {
        const element = this.state.element(handle);
        const { role, name } = describe(element, this.state.tree);
        const row = oneLine(element.parentElement?.closest<HTMLElement>('tr,li')?.innerText ?? '');
        const control = formatControl(role, clip(name, 200), this.state.refs.assign(element));
        return row && row !== name ? `${control} ${formatControl('in', clip(row, 200))}` : control;
      }),
    );
  }

  /** Gives each control that was only drawn again its old ref, so that a diff need not repeat it. */
  #keepRefs(text: string, shown: ShownControl[], { serial, nextRef }: wire.Numbering, knownSerial = 0): SentText {
    const { memory, renamed } = this.#successors.keepRefs(text, shown, nextRef, serial);
    for (const element of renamed) this.#blocks.outdate(element);
    const base = this.#lastSent.serial === knownSerial ? this.#lastSent : { text: '', traits: '' };
    this.#lastSent = { serial, ...memory };
    return { patch: patchBetween(base.text, memory.text), traits: patchBetween(base.traits, memory.traits) };
  }

  verify(ref: number, sighting: Sighting): Promise<boolean> {
    this.state.hooks.sync();
    return this.state.identity.holds(this.state.element(ref), sighting);
  }
}
