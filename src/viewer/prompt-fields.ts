import { type LiveFile, type LiveInput, type LivePrompt, MAX_FILES_MB } from '../common/live-view-protocol.js';
import { translate } from '../common/locales/index.js';
import type { Locale } from '../common/result.js';
import { element } from './element.js';

export type Answer = Omit<LiveInput & { type: 'answer' }, 'type'>;
type Field = HTMLInputElement | HTMLSelectElement;

const LISTED_ROWS = 12;

/** The control in which a prompt is answered, if it needs one. */
export function fieldFor(prompt: LivePrompt, locale: Locale): Field | undefined {
  const ariaLabel = translate(locale, 'Answer');
  switch (prompt.type) {
    case 'prompt':
      return element('input', { ariaLabel, value: prompt.defaultValue });
    case 'picker': {
      const { inputType: type, min, max, value } = prompt;
      return element('input', { ariaLabel, type, min, max, value });
    }
    case 'file': {
      const { accept, multiple, folder } = prompt;
      return element('input', {
        ariaLabel,
        type: 'file',
        accept,
        multiple,
        webkitdirectory: folder,
        css: 'width:100%',
      });
    }
    case 'select':
      return listOf(ariaLabel, groupedOptions(prompt));
    case 'suggestions':
      return listOf(
        ariaLabel,
        prompt.options.map(({ value, label }) =>
          element('option', { value }, label && label !== value ? `${value} (${label})` : value),
        ),
      );
    default:
      return undefined;
  }
}

/** What the person has put into that control. Nothing if it cannot be sent, which the control then says. */
export async function answerIn(
  field: Field | undefined,
  prompt: LivePrompt,
  locale: Locale,
): Promise<Answer | undefined> {
  if (field instanceof HTMLSelectElement) {
    if (field.selectedIndex < 0) return { accept: false };
    return { accept: true, ...(prompt.type === 'select' ? { index: Number(field.value) } : { text: field.value }) };
  }
  if (!field?.files) return { accept: true, text: field?.value };
  const files = [...field.files];
  const isTooLarge = files.reduce((sum, { size }) => sum + size, 0) > MAX_FILES_MB * 2 ** 20;
  field.setCustomValidity(isTooLarge ? translate(locale, 'Choose at most {0} MB in all.', MAX_FILES_MB) : '');
  return field.reportValidity() ? { accept: true, files: await Promise.all(files.map(read)) } : undefined;
}

function groupedOptions({ options }: LivePrompt & { type: 'select' }): HTMLElement[] {
  const rows: HTMLElement[] = [];
  for (const [index, { label, selected, disabled, hidden, group }] of options.entries()) {
    if (hidden) continue;
    const option = element('option', { value: String(index), defaultSelected: selected, disabled }, label);
    const last = rows.at(-1);
    if (group === undefined) rows.push(option);
    else if (last instanceof HTMLOptGroupElement && last.label === group) last.append(option);
    else rows.push(element('optgroup', { label: group }, option));
  }
  return rows;
}

function listOf(ariaLabel: string, rows: HTMLElement[]): HTMLSelectElement {
  const count = rows.reduce((sum, row) => sum + 1 + row.childElementCount, 0);
  const size = Math.max(Math.min(count, LISTED_ROWS), 2);
  return element('select', { ariaLabel, size, css: 'width:100%;min-width:8em;min-height:0' }, ...rows);
}

function read(file: File): Promise<LiveFile> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = (): void => reject(reader.error);
    reader.onload = (): void => {
      const data = String(reader.result).split(';base64,')[1] ?? '';
      resolve({ name: file.webkitRelativePath || file.name, mediaType: file.type, data });
    };
    reader.readAsDataURL(file);
  });
}
