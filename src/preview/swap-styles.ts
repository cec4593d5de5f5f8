/**
 * Runs in a page, as `page.evaluate(swapStyles)` or from its source text, to load its style sheets afresh without
 * losing its state. The document is left as it was found, and is never without styles meanwhile.
 */
export async function swapStyles(): Promise<void> {
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) roots.push(shadowRoot);
  }
  const owners = roots
    .flatMap((root) => [...root.querySelectorAll<HTMLLinkElement | HTMLStyleElement>('link[rel~=stylesheet i], style')])
    .filter((owner) =>
      owner instanceof HTMLLinkElement
        ? !owner.disabled && owner.href.startsWith(`${location.origin}/`)
        : /@import/i.test(owner.textContent ?? ''),
    );
  await Promise.all(
    owners.map(async (owner) => {
      // Inserting an element loads its sheet. A copy stands in while the page's own element is inserted again.
      const standIn = owner.cloneNode(true) as HTMLElement;
      for (const [element, anchor] of [
        [standIn, owner],
        [owner, standIn],
      ] as const) {
        await new Promise((resolve) => {
          element.addEventListener('load', resolve, { once: true });
          element.addEventListener('error', resolve, { once: true });
          setTimeout(resolve, 2_000);
          anchor.after(element);
        });
      }
      standIn.remove();
    }),
  );
}
