import type { Tab } from '../../browser/tab/tab.js';
import { type Phrase, translate } from '../../common/locales/index.js';
import type { Locale } from '../../common/result.js';

/** What a control with no name is called in the feed. */
const NOUNS: Record<string, Phrase> = {
  button: 'a button',
  link: 'a link',
  textbox: 'a field',
  checkbox: 'a checkbox',
};
/** Each argument that says what a target is, with the two that point to it. */
const DESCRIPTIONS = { element: ['ref', 'selector'], fromElement: ['fromRef', 'fromSelector'] } as const;

/** A ref means nothing to a person. Where the model did not say what it is, this puts in the name that it was shown. */
export function withElementNames<Args extends Record<string, unknown>>(
  args: Args,
  tab: Tab | undefined,
  locale: Locale,
): Args {
  const named = Object.entries(DESCRIPTIONS).flatMap(([description, [ref, selector]]) => {
    if (args[description] !== undefined || (args[ref] ?? args[selector]) === undefined) return [];
    const snapshot = tab?.isVisible ? (tab.snapshots.latest?.text ?? '') : '';
    const { role, name } = args[ref] ? controlIn(snapshot, String(args[ref])) : wordsIn(String(args[selector]));
    return [[description, name ? translate(locale, '“{0}”', name) : translate(locale, NOUNS[role] ?? 'an element')]];
  });
  return { ...args, ...Object.fromEntries(named) };
}

function controlIn(snapshot: string, ref: string): { role: string; name?: string } {
  const end = snapshot.indexOf(` [e${/\d+/.exec(ref)?.[0]}]`);
  const before = end < 0 ? '' : snapshot.slice(Math.max(end - 400, 0), end);
  const [, role = '', name] = /\b([a-z]+)(?: ("(?:\\.|[^"\\\n])*"))?$/.exec(before) ?? [];
  return { role, name: name?.slice(1, -1).replace(/\\(["\\])/g, '$1') };
}

/** The words in a selector such as `text=Save` or `role=button[name="Save"]`. */
function wordsIn(selector: string): { role: string; name?: string } {
  const [, name] = /(?:^text=|name=|has-text\()["']?([^"'\])]+)["'\])i]*$/.exec(selector) ?? [];
  return { role: '', name };
}
