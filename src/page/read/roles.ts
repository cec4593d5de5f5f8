const words = (list: string): Set<string> => new Set(list.split(' '));

/** Roles that a person operates. */
export const CONTROL_ROLES = words(
  'button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider ' +
    'spinbutton switch tab textbox treeitem',
);
export const NAMED_BY_CONTENT = words(
  'button checkbox link menuitem menuitemcheckbox menuitemradio option radio switch tab treeitem',
);
/** Controls that hold a value. Inside another's label they stand for it: "Repeat 3 times". */
export const VALUE_ROLES = words('combobox listbox searchbox slider spinbutton textbox');
/** Roles that get a line of their own, with their content indented below it. */
export const GROUP_ROLES = words(
  'alert alertdialog banner complementary contentinfo dialog main menu menubar navigation radiogroup search ' +
    'tablist tooltip tree',
);
/** Groups that are worth a line only when they have a name. */
export const NAMED_GROUP_ROLES = words('form grid group region table tabpanel toolbar treegrid');
export const CELL_ROLES = words('cell columnheader gridcell rowheader');
/** Roles of things that are shown and have no text. */
export const PICTURE_ROLES = words('audio canvas img meter progressbar video');

const OTHER_ROLES = words('heading img listitem meter none progressbar row');
const KNOWN_ROLES = new Set(
  [CONTROL_ROLES, GROUP_ROLES, NAMED_GROUP_ROLES, CELL_ROLES, OTHER_ROLES].flatMap((roles) => [...roles]),
);

const SYNONYMS = new Map(
  Object.entries({
    'doc-backlink': 'link',
    'doc-biblioref': 'link',
    'doc-glossref': 'link',
    'doc-noteref': 'link',
    image: 'img',
    presentation: 'none',
  }),
);

const INPUT_ROLES = new Map(
  Object.entries({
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
  }),
);

const TAG_ROLES = new Map(
  Object.entries({
    aside: 'complementary',
    audio: 'audio',
    button: 'button',
    canvas: 'canvas',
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
    optgroup: 'group',
    option: 'option',
    progress: 'progressbar',
    search: 'search',
    section: 'region',
    summary: 'button',
    svg: 'img',
    table: 'table',
    td: 'cell',
    textarea: 'textbox',
    th: 'cell',
    tr: 'row',
    video: 'video',
  }),
);

/** The element's role, or `''` when it has none that shapes a snapshot. */
export function roleOf(element: Element): string {
  const declared = element.getAttribute('role');
  if (!declared) return nativeRole(element);
  const role = declared
    .toLowerCase()
    .split(/\s+/)
    .map((word) => SYNONYMS.get(word) ?? word)
    .find((word) => KNOWN_ROLES.has(word));
  if (role && role !== 'none') return role;
  // A control stays one whatever it is declared to be, since it can still be operated.
  const native = nativeRole(element);
  return CONTROL_ROLES.has(native) ? native : '';
}

/** Whether the element takes a press for itself, so that one aimed at what surrounds it must land elsewhere. */
export function isControl(element: Element): boolean {
  return CONTROL_ROLES.has(roleOf(element));
}

export function isEditingHost(element: Element): boolean {
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

function nativeRole(element: Element): string {
  const tag = element.localName;
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : '';
    case 'input': {
      const { type, list } = element as HTMLInputElement;
      const role = INPUT_ROLES.get(type) ?? 'textbox';
      return list && (role === 'textbox' || role === 'searchbox') ? 'combobox' : role;
    }
    case 'select': {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'header':
    case 'footer':
      if (element.closest('article,aside,main,nav,section,dialog,[role=dialog],[role=main]')) return '';
      return tag === 'header' ? 'banner' : 'contentinfo';
    default:
      return TAG_ROLES.get(tag) ?? '';
  }
}
