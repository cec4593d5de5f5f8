import { diffArrays } from 'diff';
import type { Page } from 'playwright-core';

const ROLES = `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox
  slider spinbutton switch tab textbox treeitem`.split(/\s+/);

/** Chromium's own words for native controls that ARIA has no role for. */
const NATIVE_ROLES: Record<string, string> = {
  ColorWell: 'textbox',
  Date: 'textbox',
  DateTime: 'textbox',
  DisclosureTriangle: 'button',
  DisclosureTriangleGrouped: 'button',
  InputTime: 'textbox',
  'doc-backlink': 'link',
  'doc-noteref': 'link',
};

const STATES = ['checked', 'mixed', 'pressed', 'selected', 'expanded', 'collapsed', 'disabled'];
const STRING = '"(?:\\\\.|[^"\\\\\\n])*"';
const CONTROL = new RegExp(
  `(?<![\\w-])(${ROLES.join('|')})(?: (${STRING}))? \\[e\\d+\\]((?: \\w+=(?:${STRING}|[\\w-]+)| (?:${STATES.join('|')}|protected \\w+|active|current|required|readonly|invalid)\\b(?! ["[]))*)`,
  'g',
);

/** The controls of a snapshot, in order, each as `role "name" states`. */
export function controlsIn(snapshot: string) {
  return [...snapshot.matchAll(CONTROL)].map(([, role, name = '""', rest]) => {
    const words = rest.replace(new RegExp(STRING, 'g'), '').split(' ');
    return entry(role, JSON.parse(name), (state) => words.includes(state));
  });
}

/** The same list, from Chromium's accessibility tree. */
export async function controlsOfChromium(page: Page) {
  const devtools = await page.context().newCDPSession(page);
  const { nodes } = await devtools.send('Accessibility.getFullAXTree');
  await devtools.detach();
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));

  const collect = (node: (typeof nodes)[number]): string[] => {
    const given = node.role?.value;
    // A closed list's options are not on the page, and the parts of a date field are the browser's own.
    if (given === 'MenuListPopup') return [];
    const children = (node.childIds ?? []).flatMap((id) => byId.get(id) ?? []);
    const inner = /^(?:Date|InputTime)/.test(given) ? [] : children.flatMap(collect);
    const role = NATIVE_ROLES[given] ?? given;
    if (node.ignored || !ROLES.includes(role)) return inner;

    const value = (name: string) => String(node.properties?.find((property) => property.name === name)?.value.value);
    const isSelect = children.some((child) => child.role?.value === 'MenuListPopup');
    const has = (state: string) => {
      if (state === 'mixed') return value('checked') === 'mixed' || value('pressed') === 'mixed';
      return state === 'collapsed' ? value('expanded') === 'false' && !isSelect : value(state) === 'true';
    };
    return [entry(role, node.name?.value ?? '', has), ...inner];
  };
  return collect(nodes[0]);
}

/** Entries on one side only: `-` for Chromium's, `+` for ours. `agreed` counts those on both, in the same order. */
export function compare(chromium: string[], ours: string[]) {
  const changes = diffArrays(chromium, ours);
  const differences = changes.flatMap(({ added, removed, value }) =>
    added || removed ? value.map((control) => `${added ? '+' : '-'} ${control}`) : [],
  );
  const agreed = changes.reduce((sum, { added, removed, count }) => sum + (added || removed ? 0 : count), 0);
  return { differences, agreed, total: Math.max(chromium.length, ours.length) };
}

function entry(role: string, name: string, has: (state: string) => boolean) {
  // Chromium's names take on `text-transform` and keep icon glyphs and spaces of no width. Ours do neither.
  const plain = name
    .replace(/[\p{Private_Use}\u200b]/gu, '')
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();
  return [role, JSON.stringify(plain), ...STATES.filter(has)].join(' ');
}
