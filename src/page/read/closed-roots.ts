import type { ComposedTree } from '../composed-tree.js';

/** Besides custom elements: https://dom.spec.whatwg.org/#valid-shadow-host-name */
const HOST_TAGS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);
/** Each costs the browser a description. */
const MAX_ASKED = 200;
const MAX_SUSPECTS = 2000;

/**
 * The elements that may have a closed shadow root from the markup. No script attached it, so no hook saw it, and only the
 * browser can tell. Of a large page, only custom elements and those that are empty and yet take room are asked about.
 */
export function possibleHosts(roots: ParentNode[], tree: ComposedTree): Element[] {
  // The browser keeps its own PDF viewer in such a root.
  if (!/html|xml/.test(document.contentType)) return [];
  const hosts: Element[] = [];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      const tag: unknown = element.localName;
      const mayHost = typeof tag === 'string' && (HOST_TAGS.has(tag) || tag.includes('-'));
      const known = mayHost && tree.hooks.shadowRootOf(element);
      if (known) roots.push(known);
      else if (mayHost) hosts.push(element);
    }
  }
  if (hosts.length <= MAX_ASKED) return hosts;
  const isSuspect = (host: Element): boolean =>
    host.localName.includes('-') ||
    (!host.firstElementChild && !host.textContent.trim() && host.getBoundingClientRect().height > 0);
  return hosts.filter(isSuspect).slice(0, MAX_SUSPECTS);
}
