const INHERITED = new RegExp(
  '^(?:--|color$|color-scheme|font|line-height|line-break|letter-spacing|word-|white-space|visibility|cursor|direction|' +
    'writing-mode|text-(?:align|indent|transform|shadow|wrap|rendering|emphasis|underline|orientation|size-adjust)|' +
    'list-style|quotes|hyphen|tab-size|overflow-wrap|pointer-events|caret-|accent-color|border-(?:collapse|spacing)|' +
    'caption-side|empty-cells|fill|stroke|orphans|widows|image-rendering|scrollbar-color|-webkit-(?:text-fill|font-smoothing))',
);

export function isInherited(longhand: string): boolean {
  return INHERITED.test(longhand);
}

/** The physical property that a logical one sets, such as `padding-left` for `padding-inline-start`. */
export function physicalOf(longhand: string, direction = 'ltr', writingMode = 'horizontal-tb'): string {
  if (longhand.startsWith('--')) return longhand;
  const isHorizontal = writingMode.startsWith('horizontal');
  const inline = isHorizontal ? ['left', 'right'] : ['top', 'bottom'];
  const block = isHorizontal ? ['top', 'bottom'] : writingMode.endsWith('rl') ? ['right', 'left'] : ['left', 'right'];
  const sides = { inline: direction === 'rtl' ? inline.toReversed() : inline, block };
  const sideOf = (axis: 'inline' | 'block', edge: string): string => sides[axis][edge === 'start' ? 0 : 1] ?? '';
  return longhand
    .replace(/(?:inset-)?(inline|block)-(start|end)/, (_, axis, edge) => sideOf(axis, edge))
    .replace(/^border-(start|end)-(start|end)-radius/, (_, blockEdge, inlineEdge) => {
      const corner = [sideOf('block', blockEdge), sideOf('inline', inlineEdge)];
      return `border-${(isHorizontal ? corner : corner.toReversed()).join('-')}-radius`;
    })
    .replace(/(inline|block)-size$/, (_, axis) => ((axis === 'inline') === isHorizontal ? 'width' : 'height'));
}
