/** The models use X11's names and others of their own. The session knows the common ones, and any letter case. */
const NAMES: Record<string, string> = {
  alt: 'Alt',
  option: 'Alt',
  shift: 'Shift',
  // A model cannot tell the host's system, and means the usual shortcut key by either.
  ctrl: 'ControlOrMeta',
  control: 'ControlOrMeta',
  cmd: 'ControlOrMeta',
  command: 'ControlOrMeta',
  meta: 'Meta',
  super: 'Meta',
  win: 'Meta',
  page_down: 'PageDown',
  page_up: 'PageUp',
  next: 'PageDown',
  prior: 'PageUp',
  kp_enter: 'Enter',
  minus: '-',
  plus: '+',
  equal: '=',
  comma: ',',
  period: '.',
  slash: '/',
  backslash: '\\',
};

function nameOf(key: string): string {
  const lower = key.toLowerCase();
  if (/^f\d+$/.test(lower)) return key.toUpperCase();
  return Object.hasOwn(NAMES, lower) ? (NAMES[lower] as string) : key;
}

/** `ctrl+shift+p` as its three keys. The last may be the plus sign. */
export function keysIn(chord: string): string[] {
  return chord.trim().split(/(?<=[^+])\+/);
}

/** Keys that are pressed together, as `type_in_page` takes them. In a chord, a capital letter does not mean Shift. */
export function chordOf(keys: readonly string[]): string {
  const names = keys.map(nameOf);
  if (names.length === 1) return names.join();
  const inCase = (letter: string): string => (names.includes('Shift') ? letter.toUpperCase() : letter.toLowerCase());
  return names.map((name) => (name.length === 1 ? inCase(name) : name)).join('+');
}

export function modifiersOf(keys: readonly string[] | null | undefined): string[] | undefined {
  return keys?.length ? keys.map(nameOf) : undefined;
}
