const OPERATED_BY_LABEL = 'input:is([type=checkbox],[type=radio],[type=file])';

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

/** A row that lays out other tables, or that belongs to a table used for layout, is not one line of data. */
export function isDataRow(row: Element): boolean {
  return (
    !row.querySelector('table') &&
    !row.parentElement?.parentElement?.matches('table:is([role=presentation],[role=none])')
  );
}

export function isModal(group: Element): boolean {
  return group.matches('dialog:modal,[aria-modal=true]') && group.getAttribute('aria-hidden') !== 'true';
}

/** Whether a field is styled out of sight, so that a person knows it only by its label. */
export function standsInFor(field: Element): boolean {
  const isDrawn = field.checkVisibility({ visibilityProperty: true });
  if (field.matches(OPERATED_BY_LABEL)) return !isDrawn || field.clientWidth <= 1 || field.clientHeight <= 1;
  return isDrawn && field.matches('input[role=combobox]') && !field.checkVisibility({ opacityProperty: true });
}
