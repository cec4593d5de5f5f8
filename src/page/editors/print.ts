import { escapeLineStart, inert, quote } from '../../snapshot/escape.js';
import type { Editor } from './detect.js';
import { drawnTextOf } from './drawn-text.js';

/** More lines than this are printed one by one, so that a change to one repeats no other. */
const MAX_VALUE_LINES = 8;
const CONTROL_CHARACTERS = /[^\P{Cc}\t]|[\u2028\u2029]/gu;

/** An editor in a snapshot: what follows its ref, the lines below that, and the elements that are read as usual. */
export interface PrintedEditor {
  states: string;
  lines: string[];
  widgets: Element[];
}

export function printEditor(editor: Editor, isProtected: boolean): PrintedEditor {
  const { lines, isPartial, isPainted, widgets } = drawnTextOf(editor);
  const type = editor.kind === 'terminal' ? ' type=terminal' : ' type=code';
  const states = editor.input.matches('[readonly],[aria-readonly=true]') ? `${type} readonly` : type;
  if (isProtected) return { states: `${states} protected filled`, lines: [], widgets };
  if (isPainted) return { states, lines: ['… drawn on a canvas: read this ref for its text'], widgets };
  if (editor.kind === 'editor' && !isPartial && lines.length <= MAX_VALUE_LINES) {
    const value = lines.join('\n');
    return { states: value ? `${states} value=${quote(value)}` : states, lines: [], widgets };
  }
  const printed = lines.map((line) => escapeLineStart(inert(line.replace(CONTROL_CHARACTERS, ' '))));
  if (isPartial && editor.kind === 'editor') printed.push('… more lines: read this ref for all of them');
  return { states, lines: printed, widgets };
}
