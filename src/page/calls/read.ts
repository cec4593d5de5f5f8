import { clip, oneLine } from '../../common/text.js';
import { formatControl } from '../../snapshot/lines.js';
import { patchBetween, type TextPatch } from '../../snapshot/patch.js';
import type { Sighting } from '../../snapshot/view.js';
import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';
import { BlockCache } from '../read/block-cache.js';
import { describe, Walk } from '../read/index.js';
import { findSuccessions, type Reading, withRefsReplaced } from '../read/successors.js';

/** Reads the document, and tells whether a ref is still what a reading showed. */
export class ReadCalls extends EngineMethodGroup {
  readonly #blocks = new BlockCache(this.state.bridge);
  #lastWhole: Reading | undefined;
  #lastSent = { serial: 0, text: '' };
  #refsTakenBack = 0;

  read(numbering: wire.Numbering, request: wire.ReadRequest): { value: wire.Reading; nextRef: number } {
    this.state.bridge.sync();
    const root = request.root === undefined ? document.documentElement : this.state.element(request.root);
    return this.state.refs.numbered(numbering, () => {
      const { tree, refs, sensitive, identity } = this.state;
      const blocks = request.root === undefined && !request.urls ? this.#blocks : undefined;
      if (request.fresh || refs.takenBack !== this.#refsTakenBack) this.#blocks.clear();
      this.#refsTakenBack = refs.takenBack;
      const walk = new Walk({ tree, refs, sensitive }, request, blocks);
      let text = root ? walk.read(root) : '';
      if (blocks) text = this.#keepRefs({ text, shown: walk.controls.all }, numbering.nextRef);
      identity.record(numbering.serial, walk.controls.all, (row) => blocks?.isUnchanged(row) ?? false);
      if (request.root === undefined) this.state.shadowRoots = walk.shadowRoots;
      const frames = walk.frames.map((frame) => this.state.refs.hold(frame));
      const protectedValues = this.state.protectedValues();
      const patch = blocks
        ? this.#patch(text, numbering.serial, request.knownSerial)
        : { head: 0, middle: text, tail: 0 };
      return { patch, frames, title: document.title, url: location.href, targetLine: walk.targetLine, protectedValues };
    });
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

  /** Gives each control that was only drawn again its old ref, so that a diff need not repeat it. Returns the text. */
  #keepRefs(reading: Reading, firstFresh: number): string {
    const successions = this.#lastWhole ? findSuccessions(this.#lastWhole, reading, firstFresh) : [];
    if (successions.length > 0) reading.text = withRefsReplaced(reading.text, successions);
    for (const [old, fresh] of successions) {
      this.state.refs.inherit(fresh.element, old.ref);
      this.state.identity.inherit(old.element, fresh.element);
      this.#blocks.outdate(fresh.element);
      fresh.ref = old.ref;
    }
    this.#lastWhole = reading;
    return reading.text;
  }

  #patch(text: string, serial: number, knownSerial = 0): TextPatch {
    const base = this.#lastSent.serial === knownSerial ? this.#lastSent.text : '';
    this.#lastSent = { serial, text };
    return patchBetween(base, text);
  }

  verify(ref: number, sighting: Sighting): Promise<boolean> {
    this.state.bridge.sync();
    return this.state.identity.holds(this.state.element(ref), sighting);
  }
}
