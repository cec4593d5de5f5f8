const OPERATED_BY_LABEL = 'input:is([type=checkbox],[type=radio],[type=file])';
const MAX_LEVELS = 20;

export function headingMark(heading: Element): string {
  const level = Number(heading.getAttribute('aria-level') ?? heading.localName[1]) || 2;
  return `${'#'.repeat(Math.min(Math.max(level, 1), 6))} `;
}

/** The numbers drawn before the items of a numbered list. Bullets say nothing, and are left out. */
export function itemNumbers(list: HTMLOListElement): [item: Element, mark: string][] {
  const items = [...list.children].filter((item) => getComputedStyle(item).display === 'list-item');
  if (!items[0] || getComputedStyle(items[0]).listStyleType !== 'decimal') return [];
  const step = list.reversed ? -1 : 1;
  let number = (list.reversed && !list.hasAttribute('start') ? items.length : list.start) - step;
  return items.map((item) => {
    number = item instanceof HTMLLIElement && item.hasAttribute('value') ? item.value : number + step;
    return [item, `${number}. `];
  });
}

/** How deep an item of a tree is, where the tree is drawn from a flat list. */
export function flatDepth(item: Element): number {
  const level = Number(item.getAttribute('aria-level'));
  return level > 1 && !item.parentElement?.closest('[role=treeitem],[role=group]')
    ? Math.min(level - 1, MAX_LEVELS)
    : 0;
}

export function isModal(group: Element, role: string): boolean {
  if (group.getAttribute('aria-hidden') === 'true') return false;
  return group.matches('dialog:modal,[aria-modal=true]') || (role.endsWith('dialog') && hasBackdrop(group));
}

/** Whether a box with nothing in it, or nothing but the dialog, is fixed over the whole viewport. */
function hasBackdrop(dialog: Element): boolean {
  const top = document.elementFromPoint(1, 1);
  if (!top?.matches('div') || getComputedStyle(top).position !== 'fixed') return false;
  const { width, height } = top.getBoundingClientRect();
  const fills = Math.min(width / innerWidth, height / innerHeight) > 0.95;
  return fills && ['', dialog.textContent.trim()].includes(top.textContent.trim());
}

/** Whether a field is styled out of sight, so that a person knows it only by its label. */
export function standsInFor(field: Element): boolean {
  const isDrawn = field.checkVisibility({ visibilityProperty: true });
  if (field.matches(OPERATED_BY_LABEL)) return !isDrawn || field.clientWidth <= 1 || field.clientHeight <= 1;
  return isDrawn && field.matches('input[role=combobox]') && !field.checkVisibility({ opacityProperty: true });
}
