import type Axe from 'axe-core';
import type { Fault } from './faults.js';

/** Failures of WCAG 2.1 at level AA, without axe's advice on best practice. */
const TAGS = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'];
/** Contrast has a check of its own, which also runs after saves. Axe's rules on colour are most of its time. */
const LEFT_OUT = ['color-contrast', 'link-in-text-block'];
const IMPACTS = ['minor', 'moderate', 'serious', 'critical'];

/** Runs axe-core, which Node has put into this world, on the document or a part of it. */
export async function findAccessibilityFaults(root: Element | undefined): Promise<Fault[]> {
  const { axe } = globalThis as unknown as { axe: typeof Axe };
  // By default axe takes orders from other frames through `postMessage`.
  axe.frameMessenger({ open: () => undefined, post: () => false });
  const { violations } = await axe.run(root ?? document, {
    runOnly: TAGS,
    rules: Object.fromEntries(LEFT_OUT.map((rule) => [rule, { enabled: false }])),
    resultTypes: ['violations'],
    elementRef: true,
    selectors: false,
    iframes: false,
    preload: false,
  });
  return violations.flatMap(({ id, help, impact, nodes }) =>
    nodes.flatMap(({ element }): Fault | [] => {
      const severity = IMPACTS.indexOf(impact ?? 'minor') + 1;
      return element
        ? { kind: 'accessibility', element, order: 0, severity, detail: `${help} (${id})`, group: id }
        : [];
    }),
  );
}
