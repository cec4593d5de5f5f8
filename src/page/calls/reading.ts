import { clip, oneLine } from '../../common/text.js';
import { formatControl } from '../../snapshot/lines.js';
import type { Sighting } from '../../snapshot/view.js';
import type * as wire from '../protocol.js';
import { describe, Walk } from '../read/index.js';
import { Calls } from '../scene.js';

/** Reads the document, and tells whether a ref is still what a reading showed. */
export class Reading extends Calls {
  read(numbering: wire.Numbering, request: wire.ReadRequest): { value: wire.Reading; nextRef: number } {
    this.scene.bridge.sync();
    const root = request.root === undefined ? document.documentElement : this.scene.element(request.root);
    return this.scene.refs.numbered(numbering, () => {
      const walk = new Walk({ tree: this.scene.tree, refs: this.scene.refs, sensitive: this.scene.sensitive }, request);
      const text = root ? walk.read(root) : '';
      this.scene.identity.record(numbering.serial, walk.shown);
      if (request.root === undefined) this.scene.shadowRoots = walk.shadowRoots;
      const frames = walk.frames.map((frame) => this.scene.refs.hold(frame));
      const protectedValues = this.scene.protectedValues();
      return { text, frames, title: document.title, url: location.href, targetLine: walk.targetLine, protectedValues };
    });
  }

  /** A line with a ref for each element, control or not. */
  list(numbering: wire.Numbering, handles: wire.Handle[]): { value: string[]; nextRef: number } {
    return this.scene.refs.numbered(numbering, () =>
      handles.map((handle) => {
        const element = this.scene.element(handle);
        const { role, name } = describe(element, this.scene.tree);
        const row = oneLine(element.parentElement?.closest<HTMLElement>('tr,li')?.innerText ?? '');
        const control = formatControl(role, clip(name, 200), this.scene.refs.assign(element));
        return row && row !== name ? `${control} ${formatControl('in', clip(row, 200))}` : control;
      }),
    );
  }

  verify(ref: number, sighting: Sighting): Promise<boolean> {
    this.scene.bridge.sync();
    return this.scene.identity.holds(this.scene.element(ref), sighting);
  }
}
