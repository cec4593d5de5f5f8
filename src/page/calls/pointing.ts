import { Aimer } from '../act/aim.js';
import { PressGuard } from '../act/press-guard.js';
import type * as wire from '../protocol.js';
import { Calls } from '../scene.js';

/** Finds where to point, and checks that the press lands there. */
export class Pointing extends Calls {
  readonly #aimer = new Aimer(this.scene.tree, this.scene.refs);

  aim(handle: wire.Handle, options: wire.AimOptions): wire.Aim {
    const element = this.scene.element(handle);
    return this.#aimer.aim(
      element instanceof HTMLOptionElement ? (element.closest('select') ?? element) : element,
      options,
    );
  }

  lift(frame: wire.Handle, point: wire.Point, mustHit: boolean): wire.Aim {
    return this.#aimer.lift(this.scene.element(frame), point, mustHit);
  }

  guardPress(handle: wire.Handle): void {
    const element = this.scene.element(handle);
    const isSame = this.scene.identity.watch(element);
    this.scene.pressGuard?.end();
    this.scene.pressGuard = new PressGuard(({ clientX: x, clientY: y }) => {
      const hit = this.scene.tree.elementAt({ x, y });
      if (!element.isConnected || !isSame()) return 'replaced';
      return hit && this.#aimer.reach(element, hit) !== 'none' ? 'landed' : 'missed';
    });
  }

  endPress(): wire.PressVerdict | undefined {
    return this.scene.pressGuard?.end();
  }
}
