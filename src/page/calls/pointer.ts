import { PointFinder } from '../act/aim.js';
import { PressGuard } from '../act/press-guard.js';
import { Calls } from '../page-state.js';
import type * as wire from '../protocol.js';

/** Finds where to point, and checks that the press lands there. */
export class PointerCalls extends Calls {
  readonly #aimer = new PointFinder(this.state.tree, this.state.refs);

  aim(handle: wire.Handle, options: wire.AimOptions): wire.Aim {
    const element = this.state.element(handle);
    return this.#aimer.aim(
      element instanceof HTMLOptionElement ? (element.closest('select') ?? element) : element,
      options,
    );
  }

  lift(frame: wire.Handle, point: wire.Point, mustHit: boolean): wire.Aim {
    return this.#aimer.lift(this.state.element(frame), point, mustHit);
  }

  guardPress(handle: wire.Handle): void {
    const element = this.state.element(handle);
    const isSame = this.state.identity.watch(element);
    this.state.pressGuard?.end();
    this.state.pressGuard = new PressGuard(({ clientX: x, clientY: y }) => {
      const hit = this.state.tree.elementAt({ x, y });
      if (!element.isConnected || !isSame()) return 'replaced';
      return hit && this.#aimer.reach(element, hit) !== 'none' ? 'landed' : 'missed';
    });
  }

  endPress(): wire.PressVerdict | undefined {
    return this.state.pressGuard?.end();
  }
}
