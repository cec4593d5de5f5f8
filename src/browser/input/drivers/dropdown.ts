import type { ToolFailure } from '../../../common/failure.js';
import { clip } from '../../../common/text.js';
import type { ShownChoice } from '../../../page/act/dropdown.js';
import type { FoundOption, OptionList } from '../../../page/calls/dropdown.js';
import { GROUP_SEPARATOR, type Handle } from '../../../page/protocol.js';
import { quote } from '../../../snapshot/escape.js';
import { undefinedIfGone } from '../../frames/isolated-world.js';
import { settle } from '../../tab/settle.js';
import { nextFrame } from '../aim.js';
import type { FieldEntry, ReadBack } from '../field-entry.js';
import { focused, pressKey, selectAll } from '../keyboard.js';
import { locatorOf, tracedField } from '../locator.js';
import { click } from '../pointer.js';
import { isFormOf } from '../value-forms.js';
import type { Driver } from './driver.js';
import { ambiguousChoice, noSuchOption } from './select.js';
import { textDriver } from './text.js';

/** A virtual list is scrolled through for at most this many of its screens. */
const MAX_SCROLLS = 400;

/** A button or a box that opens a list which the page draws. */
export const dropdownDriver: Driver = { set: (entry) => chooseFromDropdown(entry, false) };

/** A text field, which may turn out to be a combobox with no role: one whose list opens with the focus. */
export const textOrListDriver: Driver = {
  ...textDriver,
  async set(entry, field, mode) {
    if (mode !== 'set' || !field.mayOpenList) return textDriver.set(entry, field, mode);
    const { operation, target } = entry;
    await entry.focus();
    await nextFrame(operation, target.world);
    const hasList = await operation.call(target.world, 'isExpanded', target.handle);
    return (hasList ? comboboxDriver : textDriver).set(entry, field, mode);
  },
};

/** A text field with a list of options. */
export const comboboxDriver: Driver = {
  ...textDriver,
  set(entry, field, mode) {
    const isChoice = mode === 'set' && entry.text !== '' && !entry.isSecret;
    return isChoice ? chooseFromDropdown(entry, true) : textDriver.set(entry, field, mode);
  },
};

/**
 * Opens a dropdown that the page draws itself, and clicks the options, as a person would. Several are separated by commas
 * or line breaks. One that `isEditable` keeps the text as typed if no option has that label.
 */
async function chooseFromDropdown(entry: FieldEntry, isEditable: boolean): Promise<ReadBack> {
  const dropdown = new Dropdown(entry, isEditable);
  const before = await dropdown.shown();
  const first = await dropdown.open();
  const wanted = await dropdown.resolve(first, before?.around.filter((piece) => !before.own.includes(piece)) ?? []);
  if (!wanted && isEditable && !before?.onlyFilters) {
    await dropdown.filter(entry.text);
    return freeTextReadBack(entry, dropdown, first);
  }
  if (!wanted) {
    await dropdown.close();
    throw dropdown.notFound(first);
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
    if (label === wanted.at(-1)) entry.beforeLastInput();
    await dropdown.clickOption(option.handle);
    wasClicked = true;
  }
  // One that takes several choices stays open, over the fields that come next.
  await dropdown.close();

  return async () => {
    const after = await dropdown.shown();
    if (!before || !after) return entry.unchecked();
    const verdict = judgeShown(wanted, first.labels, before, after, wasClicked);
    // A list that is narrowed by typing may hold earlier choices that were not seen, and so not taken out.
    const keepsEarlier = first.selected.some((label) => !wanted.includes(label) && after.around.includes(label));
    if (verdict === 'shown' && !keepsEarlier && !(isSeveral && isEditable)) return undefined;
    const account = `${entry.target.label} shows ${quoted(entry, after)}`;
    if (verdict !== 'refused') return account;
    throw entry.rejected(wanted.length > 1 ? 'did not keep all of those choices' : 'did not keep that choice', account);
  };
}

class Dropdown {
  readonly #entry: FieldEntry;
  readonly #isEditable: boolean;
  readonly #parts: string[];
  /** What has been typed to narrow the list, since it was opened. */
  #filterText: string | undefined;
  /** For each label, the text that named it, which may have its group too. */
  readonly #asked = new Map<string, string>();
  /** Every label that scrolling has brought, if it reached the end of the list. */
  #allLabels: string[] | undefined;

  constructor(entry: FieldEntry, isEditable: boolean) {
    this.#entry = entry;
    this.#isEditable = isEditable;
    this.#parts = [...new Set(entry.text.split(/[,\n]/).map((part) => part.trim()))].filter(Boolean);
  }

  shown(): Promise<ShownChoice | undefined> {
    const { operation, target } = this.#entry;
    return operation.call(target.world, 'shownChoice', target.handle).catch(undefinedIfGone);
  }

  async open(): Promise<OptionList> {
    const entry = this.#entry;
    if (this.#isEditable) {
      await entry.focus();
      entry.record({ type: 'focus', locator: entry.locator });
    }
    if (!(await this.#isExpanded()))
      await click(entry.operation, entry.target).catch((error: unknown) => {
        // The input of a combobox can be too small to click, and then typing opens the list.
        if (!this.#isEditable || (error as Partial<ToolFailure>).code !== 'not_visible') throw error;
      });
    return this.#list([entry.text, ...this.#parts]);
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
      const label = parts[index] ?? (await this.#search(part));
      if (!label) return takesSeveral ? this.#findWhole() : undefined;
      labels.push(label);
    }
    return labels;
  }

  /** Types into the list's search box, if it has one, and returns the label of the option that the text then means. */
  async filter(text: string, typed = text): Promise<string | undefined> {
    const { operation } = this.#entry;
    if (this.#filterText !== typed) {
      const { target, field } = await focused(operation);
      const isSearchBox = (field.kind === 'combobox' || field.kind === 'text') && !field.locked;
      if (!isSearchBox || !(await this.#ownsFocus(target.handle))) return undefined;
      await this.#entry.admitFocus();
      if (field.value) await selectAll(operation);
      await this.#entry.handOver(target, field, false).typeAsPerson(typed);
      this.#filterText = typed;
    }
    return (await this.#list([text])).matches[0] ?? undefined;
  }

  async find(label: string): Promise<FoundOption | undefined> {
    const { operation, target } = this.#entry;
    const text = this.#asked.get(label) ?? label;
    const findDrawn = (): Promise<FoundOption | undefined> =>
      operation.call(target.world, 'findOption', target.handle, text);
    if (!(await findDrawn()) && !(await this.#isExpanded())) await this.open();
    if (!(await findDrawn())) await this.#search(text);
    return findDrawn();
  }

  async clickOption(handle: Handle): Promise<void> {
    const { operation, target } = this.#entry;
    const option = { world: target.world, handle, label: `the option of ${target.label}` };
    await click(operation, { ...option, traced: await tracedField(operation, option, { kind: 'other' }) });
    this.#filterText = undefined;
    await settle(operation, { keepWatching: true });
  }

  async close(): Promise<void> {
    if (!(await this.#isExpanded())) return;
    await pressKey(this.#entry.operation, 'Escape');
    // A list that is still fading out would be read as open.
    await settle(this.#entry.operation, { keepWatching: true });
    if (this.#entry.first.mayOpenList && (await this.#isExpanded())) await this.#entry.leave();
  }

  notFound({ labels, undrawn }: OptionList): ToolFailure {
    const missing = noSuchOption(this.#entry, this.#allLabels ?? labels);
    if (this.#allLabels || undrawn === 0) return missing;
    const problem = `has no such option among those that its list draws. Click it, and scroll to the ${undrawn} others`;
    return this.#entry.rejected(problem, missing.content);
  }

  /** Looks for an option that is not drawn: through the search box, or else by scrolling. */
  async #search(text: string): Promise<string | undefined> {
    const label = text.split(GROUP_SEPARATOR).at(-1) ?? text;
    const found = (await this.filter(text)) ?? (label === text ? undefined : await this.filter(text, label));
    return found ?? this.#scrollTo(text);
  }

  async #scrollTo(text: string): Promise<string | undefined> {
    const { operation, target } = this.#entry;
    const { world, handle } = target;
    const seen = new Set<string>();
    let scrolled: { handle: Handle; top: number } | undefined;
    for (let turn = 0; turn < MAX_SCROLLS; turn++) {
      const moved = await operation.prepare(() => world.call('scrollOptions', handle, turn === 0 ? 'start' : 'next'));
      if (moved) await nextFrame(operation, world, 2);
      scrolled = moved ?? scrolled;
      let list = await this.#read([text]);
      // At its end a list may fetch more.
      if (turn > 0 && list.labels.every((label) => seen.has(label))) list = await this.#list([text]);
      const [match] = list.matches;
      if (match && scrolled) {
        const locator = await locatorOf(operation, { world, handle: scrolled.handle });
        this.#entry.record({ type: 'scrollTo', locator, top: scrolled.top });
      }
      if (match) return match;
      const isNew = list.labels.some((label) => !seen.has(label));
      for (const label of list.labels) seen.add(label);
      if (turn === 0 || moved || isNew) continue;
      if (this.#filterText === undefined) this.#allLabels = [...seen];
      break;
    }
    return undefined;
  }

  async #findWhole(): Promise<string[] | undefined> {
    const label = await this.#search(this.#entry.text);
    return label ? [label] : undefined;
  }

  async #list(texts: string[]): Promise<OptionList> {
    await settle(this.#entry.operation, { keepWatching: true });
    return this.#read(texts);
  }

  async #read(texts: string[]): Promise<OptionList> {
    const { operation, target } = this.#entry;
    const list = await operation.call(target.world, 'listOptions', target.handle, texts);
    // The list stays open, so that the result has refs for these options.
    if (list.ambiguous) throw ambiguousChoice(this.#entry, list.ambiguous);
    for (const [at, label] of list.matches.entries()) if (label) this.#asked.set(label, texts[at] ?? label);
    return list;
  }

  /** A dropdown that did not take the focus has left it in the field before, which must not be typed into. */
  #ownsFocus(focus: Handle): Promise<boolean> {
    const { operation, target } = this.#entry;
    return operation.call(target.world, 'isSearchBoxOf', target.handle, focus).catch(() => false);
  }

  async #isExpanded(): Promise<boolean> {
    const { operation, target } = this.#entry;
    return (await operation.call(target.world, 'isExpanded', target.handle).catch(undefinedIfGone)) ?? false;
  }
}

/** On leaving it, a combobox keeps the text, chooses its best match, or drops it. */
async function freeTextReadBack(entry: FieldEntry, dropdown: Dropdown, list: OptionList): Promise<ReadBack> {
  const { target, text } = entry;
  await entry.leave();
  return async () => {
    const [field, shown] = [await entry.inspectIfPresent(), await dropdown.shown()];
    if (!field || !shown || field.value === text) return undefined;
    if (isFormOf(text, field.value)) return entry.account(field);
    const account = `${target.label} shows ${quoted(entry, shown)}`;
    if (shown.around.some((piece) => isFormOf(text, piece))) return account;
    if (list.undrawn > 0) throw dropdown.notFound(list);
    const { content } = noSuchOption(entry, list.labels);
    throw entry.rejected(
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
