import type { PressGuard } from './act/press-guard.js';
import { ComposedTree } from './composed-tree.js';
import { HooksClient } from './hooks-client.js';
import { ElementIdentity } from './identity.js';
import type { Handle, ProtectedValue } from './protocol.js';
import { describe } from './read/index.js';
import { Refs } from './refs.js';
import { fieldsIn, SensitiveFields } from './sensitive.js';

/** What the engine knows of its document. */
export class PageState {
  readonly hooks: HooksClient;
  readonly tree: ComposedTree;
  readonly refs = new Refs();
  readonly sensitive = new SensitiveFields();
  readonly identity = new ElementIdentity((element) => describe(element, this.tree).name);
  /** As of the last whole reading. */
  shadowRoots: ShadowRoot[] = [];
  pressGuard: PressGuard | undefined;

  constructor(secret: string) {
    this.hooks = new HooksClient(secret);
    this.tree = new ComposedTree(this.hooks);
    const onInput = (event: Event): void => this.sensitive.noteInput(this.tree.focused() ?? (event.target as Element));
    addEventListener('input', onInput, true);
  }

  /** Throws when the element has left the document; Node knows that by the message. */
  element(handle: Handle): Element {
    const element = this.refs.get(handle);
    if (!element) throw new Error('ELEMENT_GONE');
    return element;
  }

  fields(): Element[] {
    return fieldsIn([document, ...this.shadowRoots]);
  }

  protectedValues(): ProtectedValue[] {
    return this.sensitive.valuesOf(this.fields());
  }
}

/** A group of the engine's methods. Node calls them by name, with plain JSON. */
export abstract class EngineMethodGroup {
  protected readonly state: PageState;

  constructor(state: PageState) {
    this.state = state;
  }
}
