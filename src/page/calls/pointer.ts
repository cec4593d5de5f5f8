import { PointFinder } from '../act/aim.js';
import { DropPoint } from '../act/drop-point.js';
import { kindOf } from '../act/fields.js';
import { liftBox } from '../act/geometry.js';
import { PressGuard } from '../act/press-guard.js';
import { type KeyScroll, scrollByKey, scrollSignature } from '../act/scroll-keys.js';
import { holds, viewOf } from '../act/scrolling.js';
import { surfaceOf } from '../editors/detect.js';
import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';
import { describe, isControl, isDisabled } from '../read/index.js';

export interface ScrollPosition extends wire.Point {
  handle: wire.Handle;
}

/** What is at a point. For a frame, `inner` is the same point in the frame's own viewport. */
export type ElementAtPoint =
  | { handle: wire.Handle; description: string; isDisabled: boolean; inner: wire.Point }
  | { viewport: { width: number; height: number } };

/** Finds where to point, and checks that the press lands there. */
export class PointerCalls extends EngineMethodGroup {
  readonly #aimer = new PointFinder(this.state.tree, this.state.refs);
  #dropPoint: DropPoint | undefined;

  aim(handle: wire.Handle, options: wire.AimOptions, offset?: wire.Point): wire.Aim {
    const element = surfaceOf(this.state.element(handle));
    if (offset) return this.#aimer.aimAtOffset(element, offset, options);
    // The options of a closed select have no box.
    const isFolded = element instanceof HTMLOptionElement && element.getClientRects().length === 0;
    const aim = this.#aimer.aim(isFolded ? (element.closest('select') ?? element) : element, options);
    if (options.guards && 'point' in aim) this.guardPress(handle);
    return aim;
  }

  lift(frame: wire.Handle, point: wire.Point, mustHit: boolean): wire.Aim {
    return this.#aimer.lift(this.state.element(frame), point, mustHit);
  }

  elementAt(point: wire.Point): ElementAtPoint {
    const { bridge, tree, refs } = this.state;
    if (!holds(viewOf(document.documentElement), point))
      return { viewport: { width: innerWidth, height: innerHeight } };
    bridge.sync();
    const hit = tree.elementAt(point) ?? document.documentElement;
    const control = [...tree.lineage(hit)].find(isControl);
    const label = hit.closest('label');
    const unit = liftBox(hit, { x: 0, y: 0, width: 1, height: 1 });
    return {
      handle: refs.hold(kindOf(hit) === 'frame' ? hit : (control ?? label ?? hit)),
      description: this.#aimer.describeHit(control ?? label?.control ?? hit),
      isDisabled: control !== undefined && isDisabled(control),
      inner: { x: (point.x - unit.x) / unit.width, y: (point.y - unit.y) / unit.height },
    };
  }

  /** The scroll position of everything that aiming at the element may scroll. */
  scrollPositions(handle: wire.Handle): ScrollPosition[] {
    return [...this.state.tree.lineage(this.state.element(handle))]
      .filter((box) => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth)
      .map((box) => ({ handle: this.state.refs.hold(box), x: box.scrollLeft, y: box.scrollTop }));
  }

  restoreScroll(positions: ScrollPosition[]): void {
    for (const { handle, x, y } of positions) {
      this.state.refs.get(handle)?.scrollTo({ left: x, top: y, behavior: 'instant' });
    }
  }

  scrollByKey(handle: wire.Handle, key: string): KeyScroll {
    const element = this.state.element(handle);
    if (!['other', 'keys'].includes(kindOf(element))) return { by: 'key' };
    return scrollByKey(element, key, describe(element, this.state.tree).role === 'scrollable');
  }

  scrollSignature(handle: wire.Handle): string {
    return scrollSignature(this.state.element(handle));
  }

  markDropPoint(handle: wire.Handle, point: wire.Point): void {
    this.#dropPoint = new DropPoint(this.state.element(handle), point, this.state.tree);
  }

  dropPoint(center: boolean): { point: wire.Point; scrolled: boolean } | undefined {
    return this.#dropPoint?.locate(center);
  }

  guardPress(handle: wire.Handle): void {
    const element = this.state.element(handle);
    const isSame = this.state.identity.watch(element);
    this.state.pressGuard?.end();
    this.state.pressGuard = new PressGuard(({ clientX: x, clientY: y }) => {
      const hit = this.state.tree.elementAt({ x, y });
      if (!element.isConnected || !isSame()) return 'replaced';
      return hit && this.#aimer.reach(surfaceOf(element), hit) !== 'none' ? 'landed' : 'missed';
    });
  }

  /** True for a few seconds after any real press, even one that the page kept from the guard. */
  hasUserActivation(): boolean {
    return navigator.userActivation.isActive;
  }

  endPress(): wire.PressVerdict | undefined {
    return this.state.pressGuard?.end();
  }
}
