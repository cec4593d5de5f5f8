import { EngineMethodGroup } from '../page-state.js';
import type * as wire from '../protocol.js';
import { fieldsIn } from '../sensitive.js';

/** Tells Node what protected fields hold, so that it can keep that out of every result. */
export class ProtectedFieldCalls extends EngineMethodGroup {
  /** Looks afresh, through shadow roots that no reading has met. */
  holdsProtectedValue(): boolean {
    this.state.hooks.sync();
    return fieldsIn(this.state.tree.roots()).some((field) => this.state.sensitive.isFilled(field));
  }

  /** Resolves when someone types into a protected field, so that Node knows the value before the page can send it. */
  nextProtectedValue(): Promise<wire.ProtectedValue[]> {
    return this.state.sensitive.nextTyped();
  }

  expectSecret(handle?: wire.Handle): void {
    this.state.sensitive.expectSecret(handle === undefined ? undefined : this.state.element(handle));
  }
}
