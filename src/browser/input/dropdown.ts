import type { ToolFailure } from '../../common/failure.js';
import { clip } from '../../common/text.js';
import type { ShownChoice } from '../../page/act/dropdown.js';
import type { FoundOption, OptionList } from '../../page/calls/dropdown.js';
import type { Handle } from '../../page/protocol.js';
import { quote } from '../../snapshot/escape.js';
import { undefinedIfGone } from '../frames/isolated-world.js';
import { settle } from '../tab/settle.js';
import type { FieldEntry, ReadBack } from './field-entry.js';
import { focused, insertText, pressKey } from './keyboard.js';
import { locatorOf } from './locator.js';
import { click } from './pointer.js';
import { isFormOf } from './value-forms.js';

const LISTED_OPTIONS = 100;

/**
 * Opens a dropdown that the page draws itself, and clicks the options, as a person would. Several are separated by commas
 * or line breaks. One that `isEditable` keeps the text as typed if no option has that label.
 */
export async function chooseFromDropdown(live: FieldEntry, isEditable: boolean): Promise<ReadBack> {
  const dropdown = new Dropdown(live, isEditable);
  const before = await dropdown.shown();
  const first = await dropdown.open();
  const wanted = await dropdown.resolve(first, before?.around.filter((piece) => !before.own.includes(piece)) ?? []);
  if (!wanted && isEditable && !before?.onlyFilters) {
    await dropdown.filter(live.text);
    return freeTextReadBack(live, dropdown, first);
  }
  if (!wanted) {
    await dropdown.close();
    throw first.undrawn > 0 ? notAmongDrawn(live, first) : noSuchOption(live, first.labels);
  }

  const isSeveral = first.takesSeveral || first.selected.length > 1 || wanted.length > 1;
  // Some lists mark the highlighted option as selected, so a choice is one that also shows in the dropdown.
  const mayBeChosen = (label: string): boolean =>
    (before?.around ?? []).some(
      (piece) => `, ${piece}, `.includes(`, ${label}, `) || (first.takesSeveral && isCount(piece, first.labels)),
    );
  const unwanted = isSeveral ? first.selected.filter((label) => mayBeChosen(label) && !wanted.includes(label)) : [];
  let wasClicked = false;
  for (const label of [...unwanted, ...wanted]) {
    if (!first.labels.includes(label) && before?.around.includes(label) && !before.own.includes(label)) continue;
    const option = await dropdown.find(label);
    // The read-back reports an option that has gone. A click on a chosen one would take it out.
    if (!option || (option.isSelected && mayBeChosen(label) && wanted.includes(label))) continue;
    if (label === wanted.at(-1)) live.beforeLastInput();
    await dropdown.clickOption(option.handle);
    wasClicked = true;
  }
  // One that takes several choices stays open, over the fields that come next.
  await dropdown.close();

  return async () => {
    const after = await dropdown.shown();
    if (!before || !after) return undefined;
    const verdict = judgeShown(wanted, first.labels, before, after, wasClicked);
    // A list that is narrowed by typing may hold earlier choices that were not seen, and so not taken out.
    if (verdict === 'shown' && !(isSeveral && isEditable)) return undefined;
    const account = `${live.target.label} shows ${quoted(live, after)}`;
    if (verdict !== 'refused') return account;
    throw live.rejected(wanted.length > 1 ? 'did not keep all of those choices' : 'did not keep that choice', account);
  };
}

export function noSuchOption(live: FieldEntry, labels: string[]): ToolFailure {
  const more = labels.length > LISTED_OPTIONS ? `, ${labels.length - LISTED_OPTIONS} more` : '';
  const listed = labels.slice(0, LISTED_OPTIONS).map(quote).join(', ') || 'none; click it, and use what appears';
  return live.rejected('has no such option. Use one of its labels', `options: ${listed}${more}`);
}

function notAmongDrawn(live: FieldEntry, { labels, undrawn }: OptionList): ToolFailure {
  const problem = `has no such option among those that its list draws. Click it, and scroll to the ${undrawn} others`;
  return live.rejected(problem, noSuchOption(live, labels).content);
}

class Dropdown {
  readonly #live: FieldEntry;
  readonly #isEditable: boolean;
  readonly #parts: string[];
  /** What has been typed to narrow the list, since it was opened. */
  #filterText: string | undefined;
  #hasJustOpened = false;

  constructor(live: FieldEntry, isEditable: boolean) {
    this.#live = live;
    this.#isEditable = isEditable;
    this.#parts = [...new Set(live.text.split(/[,\n]/).map((part) => part.trim()))].filter(Boolean);
  }

  shown(): Promise<ShownChoice | undefined> {
    const { operation, target } = this.#live;
    return operation.call(target.world, 'shownChoice', target.handle).catch(undefinedIfGone);
  }

  async open(): Promise<OptionList> {
    const live = this.#live;
    this.#hasJustOpened = true;
    if (this.#isEditable) await live.focus();
    if (!(await this.#isExpanded()))
      await click(live.operation, live.target).catch((error: unknown) => {
        // The input of a combobox can be too small to click, and then typing opens the list.
        if (!this.#isEditable || (error as Partial<ToolFailure>).code !== 'not_visible') throw error;
      });
    return this.#list([live.text, ...this.#parts]);
  }

  /** The labels that the text means. All are found before any is chosen, since a label can hold a comma. */
  async resolve(
    { matches: [whole, ...listed], takesSeveral }: OptionList,
    chips: string[],
  ): Promise<string[] | undefined> {
    if (whole) return [whole];
    // Some lists leave out what has been chosen.
    const parts = this.#parts.map((part, index) => listed[index] ?? (chips.includes(part) ? part : null));
    if (parts.length === 0) return takesSeveral ? [] : undefined;
    if (parts.every((label) => label !== null)) return parts;
    // A list of tags takes a typed comma for the end of one.
    if (!takesSeveral || parts.length === 1) {
      const found = await this.#findWhole();
      if (found || parts.length === 1) return found;
    }
    const labels: string[] = [];
    for (const [index, part] of this.#parts.entries()) {
      const label = parts[index] ?? (await this.filter(part));
      if (!label) return takesSeveral ? this.#findWhole() : undefined;
      labels.push(label);
    }
    return labels;
  }

  /** Types into the list's search box, if it has one, and returns the label of the option that the text then means. */
  async filter(text: string): Promise<string | undefined> {
    const { operation } = this.#live;
    if (this.#filterText !== text) {
      const { target, field } = await focused(operation);
      const isSearchBox = (field.kind === 'combobox' || field.kind === 'text') && !field.locked;
      if (!isSearchBox || !(await this.#ownsFocus(target.handle))) return undefined;
      await this.#live.admitFocus();
      await operation.prepare(() => target.world.call('focus', target.handle, true));
      await insertText(operation, text);
      this.#filterText = text;
    }
    return (await this.#list([text])).matches[0] ?? undefined;
  }

  async find(label: string): Promise<FoundOption | undefined> {
    const { operation, target } = this.#live;
    const look = (): Promise<FoundOption | undefined> =>
      operation.call(target.world, 'findOption', target.handle, label);
    if (!(await look()) && !(await this.#isExpanded())) await this.open();
    if (!(await look())) await this.filter(label);
    return look();
  }

  async clickOption(handle: Handle): Promise<void> {
    const { operation, target, text } = this.#live;
    const option = await locatorOf(operation, { world: target.world, handle });
    operation.trace.choices.push({ value: text, opensList: this.#hasJustOpened, typed: this.#filterText, option });
    this.#hasJustOpened = false;
    await click(operation, { ...target, handle, label: `the option of ${target.label}` });
    this.#filterText = undefined;
    await settle(operation, { keepWatching: true });
  }

  async close(): Promise<void> {
    if (!(await this.#isExpanded())) return;
    await pressKey(this.#live.operation, 'Escape');
    // A list that is still fading out would be read as open.
    await settle(this.#live.operation, { keepWatching: true });
  }

  async #findWhole(): Promise<string[] | undefined> {
    const label = await this.filter(this.#live.text);
    return label ? [label] : undefined;
  }

  async #list(texts: string[]): Promise<OptionList> {
    const { operation, target } = this.#live;
    await settle(operation, { keepWatching: true });
    return operation.call(target.world, 'listOptions', target.handle, texts);
  }

  /** A dropdown that did not take the focus has left it in the field before, which must not be typed into. */
  #ownsFocus(focus: Handle): Promise<boolean> {
    const { operation, target } = this.#live;
    return operation.call(target.world, 'isSearchBoxOf', target.handle, focus).catch(() => false);
  }

  async #isExpanded(): Promise<boolean> {
    const { operation, target } = this.#live;
    return (await operation.call(target.world, 'isExpanded', target.handle).catch(undefinedIfGone)) ?? false;
  }
}

/** On leaving it, a combobox keeps the text, chooses its best match, or drops it. */
async function freeTextReadBack(live: FieldEntry, dropdown: Dropdown, list: OptionList): Promise<ReadBack> {
  const { operation, target, text } = live;
  await operation.input(() => target.world.call('blur'));
  return async () => {
    const [field, shown] = [await live.inspectIfPresent(), await dropdown.shown()];
    if (!field || !shown || field.value === text) return undefined;
    if (isFormOf(text, field.value)) return live.account(field);
    const account = `${target.label} shows ${quoted(live, shown)}`;
    if (shown.around.some((piece) => isFormOf(text, piece))) return account;
    if (list.undrawn > 0) throw notAmongDrawn(live, list);
    const { content } = noSuchOption(live, list.labels);
    throw live.rejected(
      'has no such option, and did not keep the text. Use one of its labels',
      `${account}\n${content}`,
    );
  };
}

/** A dropdown may show its choice as a count, an icon or a part of its label, so not finding the label is no proof. */
function judgeShown(
  wanted: string[],
  labels: string[],
  before: ShownChoice,
  after: ShownChoice,
  wasClicked: boolean,
): 'shown' | 'unclear' | 'refused' {
  const squeeze = (text: string): string => text.replace(/\s/g, '').toLowerCase();
  const others = new Set(labels.filter((label) => !wanted.includes(label)).map(squeeze));
  const isOther = (piece: string): boolean => others.has(squeeze(piece));
  const shows = (pieces: string[], label: string): boolean =>
    squeeze(pieces.filter((piece) => !isOther(piece)).join('')).includes(squeeze(label));
  if (wanted.every((label) => shows(after.own, label))) return 'shown';
  if (after.own.some(isOther)) return 'refused';
  if (wanted.every((label) => shows(after.around, label))) return 'shown';
  const hasCount = after.around.some((piece) => isCount(piece, labels));
  if (hasCount && (wanted.length > 1 || !wasClicked)) return 'unclear';
  const isUnchanged = String(after.around) === String(before.around) && after.around.length > 0;
  const showsSome = wanted.some((label) => shows(after.around, label) || shows(before.around, label));
  const isUnrelated = (piece: string): boolean =>
    /\p{L}/u.test(piece) && !isCount(piece, labels) && !wanted.some((label) => squeeze(label).includes(squeeze(piece)));
  const showsOther = after.around.some(
    (piece) => isOther(piece) || (!before.around.includes(piece) && isUnrelated(piece)),
  );
  return showsSome || showsOther || (isUnchanged && after.isCombobox) ? 'refused' : 'unclear';
}

/** Such as "3 selected" or "+2". */
function isCount(piece: string, labels: string[]): boolean {
  return /\d/.test(piece) && !labels.includes(piece);
}

function quoted({ operation }: FieldEntry, { own, around }: ShownChoice): string {
  return quote(clip(operation.tab.environment.redactor.text((own.length > 0 ? own : around).join(' ')), 300));
}
