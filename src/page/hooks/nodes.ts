import type { Channel } from '../channel.js';
import { intercept } from './intercept.js';

const PRESSES = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'contextmenu']);
/** Only a framework's root, which listens for everything on behalf of its children, asks for this one. */
const ROOT_ONLY = 'gotpointercapture';
const SWEEP_EVERY = 20_000;

/** Tells our world what only the page's world can see: who listens for presses, and the closed shadow roots. */
export function watchNodes(channel: Channel): void {
  const unreported = new Set<{ node: WeakRef<Node>; fact: string }>();
  let noted = 0;
  const note = (node: Node, fact: string): void => {
    unreported.add({ node: new WeakRef(node), fact });
    if (++noted % SWEEP_EVERY > 0) return;
    for (const entry of unreported) if (!entry.node.deref()) unreported.delete(entry);
  };

  intercept(EventTarget.prototype, 'addEventListener', (proceed, args, target) => {
    if (target instanceof Element) {
      if (PRESSES.has(args[0] as string)) note(target, 'listens');
      else if (args[0] === ROOT_ONLY) note(target, 'delegates');
    }
    return proceed();
  });
  for (const type of PRESSES) {
    // React sets `onclick` on each element that has an `onClick`.
    intercept(HTMLElement.prototype, `on${type}`, (proceed, args, element) => {
      if (args[0]) note(element, 'listens');
      return proceed();
    });
  }
  intercept(Element.prototype, 'attachShadow', (proceed) => {
    const root = proceed() as ShadowRoot;
    if (root.mode === 'closed') note(root, 'closed');
    return root;
  });

  // A node cannot be sent between worlds, but an event can: while it is being dispatched on a node, both see its target.
  let fact = '';
  const announce = (): void => void channel.send('node', fact);
  channel.on('nodes', () => {
    const carrier = channel.event('carrier');
    channel.dispatch(carrier);
    for (const entry of unreported) {
      unreported.delete(entry);
      const node = entry.node.deref();
      if (!node) continue;
      fact = entry.fact;
      channel.on('carrier', announce, node);
      channel.dispatch(carrier, node);
    }
  });
}
