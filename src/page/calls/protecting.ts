import type * as wire from '../protocol.js';
import { Calls } from '../scene.js';
import { fieldsIn } from '../sensitive.js';

/** Tells Node what protected fields hold, so that it can keep that out of every result. */
export class Protecting extends Calls {
  /** Looks afresh, through shadow roots that no reading has met. */
  holdsProtectedValue(): boolean {
    this.scene.bridge.sync();
    return fieldsIn(this.scene.tree.roots()).some((field) => this.scene.sensitive.isFilled(field));
  }

  /** Resolves when someone types into a protected field, so that Node knows the value before the page can send it. */
  nextProtectedValue(): Promise<wire.ProtectedValue[]> {
    return this.scene.sensitive.nextTyped();
  }

  expectSecret(handle?: wire.Handle): void {
    this.scene.sensitive.expectSecret(handle === undefined ? undefined : this.scene.element(handle));
  }
}
