import { z } from 'zod';

/** What an element looks like, by which to find its tag in a template. */
const tagSchema = z.object({
  name: z.string(),
  /** Missing for a component's tag, of which only the name is known. */
  attributes: z.record(z.string(), z.string()).optional(),
  text: z.string().optional(),
});

/** A place where an element or a component was written, as a framework's development build records it. */
const siteSchema = z.object({
  /** The component in whose code the place is. */
  component: z.string().max(200).optional(),
  tag: tagSchema,
  /** React 19 records a stack. */
  stack: z.string().optional(),
  file: z.string().optional(),
  line: z.int().optional(),
  /** Angular records the line of the class, and not that of the tag. */
  classLine: z.int().optional(),
});

/** The page computes the probe's answer, and could return anything. */
export const probeSchema = z.object({
  framework: z.enum(['React', 'Vue', 'Svelte', 'Angular']).optional(),
  /** The element's own site, then that of each component around it. */
  sites: siteSchema.array().max(50),
  /** For plain HTML: the document, and which of its elements of that name this is. */
  url: z.string(),
  index: z.int(),
  total: z.int(),
});

export type TagFacts = z.output<typeof tagSchema>;
export type Site = z.output<typeof siteSchema>;
export type Probe = z.output<typeof probeSchema>;

/** The private objects of frameworks have no types, and any part may be missing. */
interface Internal {
  [key: string]: Internal | undefined;
}

/** Runs in the page's own world, on an element, so it refers to nothing outside itself. It changes nothing. */
export function probeFramework(this: Element): Probe {
  const maxSites = 20;
  const internal = (value: unknown): Internal | undefined => value as Internal | undefined;
  const text = (value: unknown): string | undefined => (typeof value === 'string' ? value.slice(0, 5000) : undefined);
  const number = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);
  const stem = (file?: string): string | undefined => /([^/\\]+)\.\w+$/.exec(file ?? '')?.[1];
  const factsOf = (element: Element): TagFacts => ({
    name: element.localName,
    attributes: Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value.slice(0, 2000)])),
    text: element.textContent?.replace(/\s+/g, ' ').trim().slice(0, 200),
  });

  /** Follows a chain of owners. Each site's tag is the component of the site before it. */
  function chain(element: Element, first: unknown, step: (node: Internal) => [Omit<Site, 'tag'>, unknown]): Site[] {
    const sites: Site[] = [];
    for (let node = internal(first); node && sites.length < maxSites; ) {
      const [site, next] = step(node);
      sites.push({ ...site, tag: sites.length === 0 ? factsOf(element) : { name: sites.at(-1)?.component ?? '' } });
      node = internal(next);
    }
    return sites;
  }

  function react(element: Element): Site[] {
    const nameOf = (type?: Internal): string | undefined =>
      type && (text(type.displayName) || text(type.name) || nameOf(type.render ?? type.type));
    const key = Object.keys(element).find((name) => name.startsWith('__reactFiber$'));
    // A server component is a plain record with shorter names than a fiber's.
    return chain(element, key && internal(element)?.[key], (fiber) => {
      const owner = fiber._debugOwner ?? fiber.owner;
      const stack = text((fiber._debugStack ?? fiber.debugStack)?.stack);
      const { fileName, lineNumber } = fiber._debugSource ?? {};
      return [{ component: nameOf(owner), stack, file: text(fileName), line: number(lineNumber) }, owner];
    });
  }

  function vue(element: Element): Site[] {
    // Slot content is rendered by one component and written in another, which its vnode knows.
    const writerOf = (node?: Internal): unknown => node?.__vnode?.ctx ?? node?.__vueParentComponent;
    return chain(element, writerOf(internal(element)), (instance) => {
      const file = text(instance.type?.__file);
      const component = text(instance.type?.name) ?? text(instance.type?.__name) ?? stem(file);
      return [{ component, file }, instance.vnode?.ctx ?? instance.parent];
    });
  }

  function svelte(element: Element): Site[] {
    const meta = internal(element)?.__svelte_meta;
    // Svelte 4 counts lines from 0, and alone gives `char`.
    const line = (number(meta?.loc?.line) ?? 0) + (meta?.loc?.char === undefined ? 0 : 1);
    return chain(element, meta?.loc && { file: meta.loc.file, line, parent: meta.parent }, (entry) => {
      let parent = entry.parent;
      while (parent && text(parent.type) !== 'component') parent = parent.parent;
      return [{ component: stem(text(entry.file)), file: text(entry.file), line: number(entry.line) }, parent];
    });
  }

  function angular(element: Element): Site[] {
    const ng = internal(globalThis)?.ng as Record<string, (of: unknown) => unknown> | undefined;
    const sites: Site[] = [];
    for (let host = element; ng?.getOwningComponent && sites.length < maxSites; ) {
      const component = internal(ng.getOwningComponent(host));
      if (!component) break;
      const { className, filePath, lineNumber } = internal(component.constructor)?.ɵcmp?.debugInfo ?? {};
      const name = text(className) ?? component.constructor.name;
      sites.push({ component: name, tag: factsOf(host), file: text(filePath), classLine: number(lineNumber) });
      host = ng.getHostElement?.(component) as Element;
    }
    return sites;
  }

  const peers = [...this.ownerDocument.getElementsByTagName(this.localName)];
  const place = { url: this.ownerDocument.URL, index: peers.indexOf(this), total: peers.length };
  const frameworks = { React: react, Vue: vue, Svelte: svelte, Angular: angular };
  for (const [framework, sitesOf] of Object.entries(frameworks)) {
    const sites = sitesOf(this);
    if (sites.length > 0) return { framework: framework as Probe['framework'], sites, ...place };
  }
  return { sites: [{ tag: factsOf(this) }], ...place };
}
