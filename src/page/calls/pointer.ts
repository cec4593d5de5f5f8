import { PointFinder } from '../act/aim.js';
import { DragWatch } from '../act/drag-watch.js';
import { DropPoint } from '../act/drop-point.js';
import { fieldKindOf, isPlainElement } from '../act/fields.js';
import { avoidsMiddle, frameMatrix } from '../act/geometry.js';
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
  | { handle: wire.Handle; description: string; isDisabled: boolean; isTouch: boolean; inner: wire.Point }
  | { viewport: { width: number; height: number } };

/** Finds where to point, and checks that the press lands there. */
export class PointerCalls extends EngineMethodGroup {
  readonly #aimer = new PointFinder(this.state.tree, this.state.refs);
  #dropPoint: DropPoint | undefined;
  #dragWatch: DragWatch | undefined;

  aim(handle: wire.Handle, options: wire.AimOptions, offset?: wire.Point): wire.Aim {
    const element = surfaceOf(this.state.element(handle));
    if (offset) return withPointerKind(this.#aimer.aimAtOffset(element, offset, options));
    // The options of a closed select have no box.
    const isFolded = element instanceof HTMLOptionElement && element.getClientRects().length === 0;
    const aim = this.#aimer.aim(isFolded ? (element.closest('select') ?? element) : element, options);
    if (options.guards && 'point' in aim) this.guardPress(handle);
    return withPointerKind('point' in aim ? { ...aim, ...this.#howReached(handle, aim.point) } : aim);
  }

  /** How pointing here differs from Playwright's own aim, which is the element's middle. */
  #howReached(
    handle: wire.Handle,
    point: wire.Point,
  ): { offset?: wire.Point; isCovered?: boolean; isBeside?: boolean } {
    const { tree } = this.state;
    const element = this.state.element(handle);
    const hit = tree.elementAt(point);
    const box = element.getBoundingClientRect();
    const { x, y, width, height } = box;
    const isToggle = fieldKindOf(element) === 'toggle';
    if (!isToggle && element.getClientRects().length > 0 && !holds(box, point)) return { isBeside: true };
    if (!hit || !tree.contains(element, hit)) return { isCovered: !hit?.closest('label') };
    const center = { x: x + width / 2, y: y + height / 2 };
    // A hit test takes long on a large page.
    const middle = Math.hypot(center.x - point.x, center.y - point.y) < 1 ? hit : tree.elementAt(center);
    const isMiddleFine = !middle || (this.#aimer.reach(element, middle) === 'direct' && !avoidsMiddle(element));
    if (isMiddleFine || element.getClientRects().length !== 1) return {};
    return {
      offset: { x: Math.round(point.x - x - element.clientLeft), y: Math.round(point.y - y - element.clientTop) },
    };
  }

  lift(frame: wire.Handle, point: wire.Point, mustHit: boolean): wire.Aim {
    return this.#aimer.lift(this.state.element(frame), point, mustHit);
  }

  elementAt(point: wire.Point): ElementAtPoint {
    const { hooks, tree, refs } = this.state;
    if (!holds(viewOf(document.documentElement), point))
      return { viewport: { width: innerWidth, height: innerHeight } };
    hooks.sync();
    const hit = tree.elementAt(point) ?? document.documentElement;
    const control = [...tree.lineage(hit)].find(isControl);
    const label = hit.closest('label');
    const isFrame = fieldKindOf(hit) === 'frame';
    const inner = isFrame ? frameMatrix(hit).inverse().transformPoint(point) : point;
    return {
      handle: refs.hold(isFrame ? hit : (control ?? label ?? hit)),
      description: this.#aimer.describeHit(control ?? label?.control ?? hit),
      isDisabled: control !== undefined && isDisabled(control),
      isTouch: isTouchScreen(),
      inner: { x: inner.x, y: inner.y },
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
    if (!isPlainElement(element)) return { by: 'key' };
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

  dropPosition(): wire.Point | undefined {
    return this.#dropPoint?.position();
  }

  /** `start` is where the drag is to begin, on the element. Returns whether it scrolled. */
  showDropPointWith(handle: wire.Handle, start: wire.Point): boolean {
    const element = this.state.element(handle);
    const { x, y } = element.getBoundingClientRect();
    const locate = (): wire.Point => {
      const now = element.getBoundingClientRect();
      return { x: start.x + now.x - x, y: start.y + now.y - y };
    };
    return this.#dropPoint?.showWith(locate) ?? false;
  }

  /** Returns whether the browser itself would drag the element, which it does only for a mouse. */
  watchDrag(dragged?: wire.Handle | null): boolean {
    const element = dragged ? this.state.element(dragged) : undefined;
    this.#dragWatch = new DragWatch(this.state.tree, element);
    return element?.closest('[draggable=true]') != null;
  }

  endDrag(isFreehand: boolean): wire.DragOutcome | undefined {
    const watch = this.#dragWatch;
    this.#dragWatch = undefined;
    return watch?.end(isFreehand);
  }

  /** Clicks as a screen reader does. */
  activate(handle: wire.Handle): void {
    const element = this.state.element(handle) as HTMLElement;
    element.focus({ preventScroll: true });
    element.dispatchEvent(new PointerEvent('click', { bubbles: true, cancelable: true, composed: true, view: window }));
  }

  /** A tooltip that opened with the focus stays until that leaves. */
  leaveTooltipOwner(): void {
    const focused = this.state.tree.focused();
    const hasTooltip = focused?.ariaDescribedByElements?.some((tip) => tip.role === 'tooltip' && tip.checkVisibility());
    if (hasTooltip) (focused as HTMLElement).blur();
  }

  guardPress(handle: wire.Handle): void {
    const element = this.state.element(handle);
    const isSame = this.state.identity.watch(element);
    this.state.pressGuard?.end();
    this.state.pressGuard = new PressGuard(element, (point) => {
      const hit = this.state.tree.elementAt(point);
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

/** A laptop may have a touch screen too, but its first pointer is fine. */
function isTouchScreen(): boolean {
  return navigator.maxTouchPoints > 0 && matchMedia('(pointer: coarse)').matches;
}

function withPointerKind(aim: wire.Aim): wire.Aim {
  return 'point' in aim ? { ...aim, isTouch: isTouchScreen() } : aim;
}
