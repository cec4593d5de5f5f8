const words = (list: string): Set<string> => new Set(list.split(' '));

/** Roles that a person operates. */
export const CONTROL_ROLES = words(
  'button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider ' +
    'spinbutton switch tab textbox treeitem',
);
/** Roles that get a line of their own, with their content indented below it. */
export const GROUP_ROLES = words(
  'alert alertdialog banner complementary contentinfo dialog main menu menubar navigation radiogroup search ' +
    'tablist tree',
);
/** Groups that are worth a line only when they have a name. */
export const NAMED_GROUP_ROLES = words('form grid group region table tabpanel toolbar treegrid');
export const NAMED_BY_CONTENT = words(
  'button checkbox link menuitem menuitemcheckbox menuitemradio option radio switch tab treeitem',
);

const OTHER_ROLES = words('cell columnheader gridcell heading img listitem meter progressbar row rowheader');

const INPUT_ROLES: Record<string, string> = {
  button: 'button',
  checkbox: 'checkbox',
  file: 'button',
  hidden: '',
  image: 'button',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
};

const TAG_ROLES = new Map(
  Object.entries({
    aside: 'complementary',
    button: 'button',
    dialog: 'dialog',
    fieldset: 'group',
    form: 'form',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    img: 'img',
    li: 'listitem',
    main: 'main',
    meter: 'meter',
    nav: 'navigation',
    option: 'option',
    progress: 'progressbar',
    search: 'search',
    section: 'region',
    summary: 'button',
    table: 'table',
    td: 'cell',
    textarea: 'textbox',
    th: 'cell',
    tr: 'row',
  }),
);

/** The element's role, or `''` when it has none that shapes a snapshot. */
export function roleOf(element: Element): string {
  const declared = element.getAttribute('role');
  if (!declared) return nativeRole(element);
  const role = declared.toLowerCase().split(/\s+/).find(isKnown);
  if (role) return role;
  // A control stays one whatever it is declared to be, since it can still be operated.
  const native = nativeRole(element);
  return CONTROL_ROLES.has(native) ? native : '';
}

function isKnown(role: string): boolean {
  return CONTROL_ROLES.has(role) || GROUP_ROLES.has(role) || NAMED_GROUP_ROLES.has(role) || OTHER_ROLES.has(role);
}

function nativeRole(element: Element): string {
  const tag = element.localName;
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') ? 'link' : '';
    case 'input': {
      const { type, list } = element as HTMLInputElement;
      const role = INPUT_ROLES[type] ?? 'textbox';
      return list && role.endsWith('box') && role !== 'checkbox' ? 'combobox' : role;
    }
    case 'select': {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'header':
    case 'footer':
      if (element.closest('article,aside,main,nav,section')) return '';
      return tag === 'header' ? 'banner' : 'contentinfo';
    default:
      return TAG_ROLES.get(tag) ?? '';
  }
}
