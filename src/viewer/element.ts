/** Strings become text nodes, and styles are set as properties, so it works under a strict content security policy. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  { css = '', ...properties }: Partial<Omit<HTMLElementTagNameMap[Tag], 'style'>> & { css?: string },
  ...children: (Node | string | false)[]
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  node.style.cssText = css;
  node.append(...children.filter((child) => child !== false));
  return node;
}
