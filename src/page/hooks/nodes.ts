import type { CrossWorldChannel } from '../channel.js';
import { FACTS, type Fact, findDelegated, findJQuery } from './handlers.js';
import { intercept, interceptNew } from './intercept.js';
import { watchSheets } from './sheets.js';

const SWEEP_EVERY = 20_000;

/** Tells our world what only the page's world can see: who listens for what, and each new shadow root. */
export function watchNodes(channel: CrossWorldChannel): void {
  const unreported = new Set<{ node: WeakRef<Node>; fact: Fact | 'shadow' }>();
  const known: Record<Fact | 'shadow', WeakSet<Node>> = {
    press: new WeakSet(),
    hover: new WeakSet(),
    drop: new WeakSet(),
    scroll: new WeakSet(),
    keys: new WeakSet(),
    root: new WeakSet(),
    edited: new WeakSet(),
    shadow: new WeakSet(),
  };
  const jQueryRoots = new Set<WeakRef<Element>>();
  const reactShadowRoots = new Set<WeakRef<ShadowRoot>>();
  let hasReact = false;
  let noted = 0;
  const note = (node: Node, fact: Fact | 'shadow'): void => {
    if (known[fact].has(node)) return;
    known[fact].add(node);
    unreported.add({ node: new WeakRef(node), fact });
    if (++noted % SWEEP_EVERY > 0) return;
    for (const entry of unreported) if (!entry.node.deref()) unreported.delete(entry);
  };

  const noteOfPage = (fact: Fact): void => {
    if (document.documentElement) note(document.documentElement, fact);
  };
  interceptNew('IntersectionObserver', () => noteOfPage('scroll'));
  for (const owner of [window, Document.prototype]) {
    for (const type of ['scroll', 'keydown', 'keypress', 'keyup']) {
      intercept(owner, `on${type}`, (proceed) => {
        noteOfPage(FACTS[type] ?? 'scroll');
        return proceed();
      });
    }
  }

  intercept(EventTarget.prototype, 'addEventListener', (proceed, args, target) => {
    // A bare call to `addEventListener` is made on the window, with no `this`.
    const isOnPage = !target || target === window || target === document;
    if (isOnPage && (args[0] === 'scroll' || args[0] === 'scrollend')) noteOfPage('scroll');
    const fact = typeof args[0] === 'string' ? FACTS[args[0]] : undefined;
    if (isOnPage && fact === 'keys') noteOfPage(fact);
    hasReact ||= fact === 'root';
    const tree = fact === 'root' && target instanceof Node ? target.getRootNode() : undefined;
    if (tree instanceof ShadowRoot && args[2] !== true) reactShadowRoots.add(new WeakRef(tree));
    if (fact && target instanceof Element) {
      note(target, fact);
      if (fact === 'press' && 'jQuery' in window && jQueryRoots.size < SWEEP_EVERY)
        jQueryRoots.add(new WeakRef(target));
    }
    return proceed();
  });
  for (const type in FACTS) {
    const onSet = (proceed: () => unknown, args: unknown[], element: Element): unknown => {
      if (args[0]) note(element, FACTS[type] as Fact);
      return proceed();
    };
    intercept(HTMLElement.prototype, `on${type}`, onSet);
    intercept(SVGElement.prototype, `on${type}`, onSet);
  }
  intercept(Element.prototype, 'attachShadow', (proceed) => {
    const root = proceed() as ShadowRoot;
    note(root, 'shadow');
    return root;
  });

  // Hooks that come late, as in a borrowed tab, cannot know which rules the page's scripts already hold.
  if (!document.documentElement) {
    watchSheets((owner) => note(owner, 'edited'));
    channel.on('sheets', (event) => event.preventDefault());
  }

  const survey = (): void => {
    findDelegated(document, hasReact, note);
    for (const root of reactShadowRoots) {
      const shadowRoot = root.deref();
      if (shadowRoot) findDelegated(shadowRoot, true, note);
      else reactShadowRoots.delete(root);
    }
    if (!('jQuery' in window)) return;
    findJQuery(document, note);
    for (const root of jQueryRoots) {
      const element = root.deref();
      if (!element || !findJQuery(element, note)) jQueryRoots.delete(root);
      else note(element, 'root');
    }
  };

  // A node cannot be sent between worlds, but an event can: while it is being dispatched on a node, both see its target.
  let fact = '';
  const announce = (): void => void channel.send('node', fact);
  channel.on('nodes', ({ detail }) => {
    try {
      if (detail === 'delegated') survey();
    } catch {
      // It calls on what the page may have replaced, and the page must see no error of ours.
    }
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
