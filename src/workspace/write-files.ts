import { existsSync } from 'node:fs';
import { z } from 'zod';
import { slashed } from '../common/confine.js';
import { invalidCall, ToolFailure } from '../common/failure.js';
import { localized } from '../common/locales/index.js';
import { clip } from '../common/text.js';
import { defineTool, type ToolContext, type ToolDefinition, type ToolOutput } from '../tools/tool.js';
import type { ChangeLog } from './change-log.js';
import { decode, editable, encode } from './encoding.js';
import { describeChange, type FileChange } from './file-change.js';
import { restoreLineEnds, withLf } from './line-ends.js';
import { NO_FILE, removedKeys, requireWholeMarks, withKeys } from './redacted-edit.js';
import { LARGEST_FILE, readTextFile, type TextFile, writeWhole } from './text-file.js';

/** The model wrote the change itself, so it reads only the start of a long diff. The host gets all of it. */
const ECHOED_DIFF_CHARS = 4_000;
const LISTED_MATCHES = 10;

const pathArgument = z.string().min(1).describe('Relative to the workspace');
/** Half of a surrogate pair could match half of a character, or be written as a stray byte. */
const textArgument = z.string().overwrite((text) => text.toWellFormed());

export function writeFileTools(log: ChangeLog, codePage?: string): ToolDefinition[] {
  /** `old` is the file as it is now, if there is one. */
  async function save(
    file: string,
    old: TextFile | undefined,
    bytes: Buffer,
    { root, signal, workspaceSecrets }: ToolContext,
    removed: string[] = [],
  ): Promise<ToolOutput<FileChange>> {
    const path = slashed(root, file);
    if (old?.bytes.equals(bytes)) {
      return { text: `${path} already has this content.`, data: { path, status: 'modified', diff: '' } };
    }
    signal.throwIfAborted();
    await writeWhole(file, path, bytes);
    log.record(root, path, old?.bytes ?? 'absent');
    const redacted = async (content: Buffer): Promise<Buffer> => {
      const { text, values } = workspaceSecrets.inFile((await decode(content, codePage))?.text ?? '', path);
      return values.size > 0 ? Buffer.from(text) : content;
    };
    const data = await describeChange(
      path,
      old ? await redacted(old.bytes) : 'absent',
      await redacted(bytes),
      codePage,
    );
    const loss = removed.length > 0 ? ` It no longer holds ${removed.join(', ')}: tell the user.` : '';
    const content = data.diff && clip(withLf(data.diff).trimEnd(), ECHOED_DIFF_CHARS);
    return { text: `${old ? 'Changed' : 'Created'} ${path}.${loss}`, content, data };
  }

  const createFile = defineTool({
    name: 'create_file',
    description: 'Create a file in the workspace, with its folders. To change part of a file, use edit_file.',
    input: z.object({
      path: pathArgument,
      content: textArgument,
      overwrite: z.boolean().optional().describe('Replace the file if it exists'),
    }),
    effect: 'edit',
    kind: 'edit',
    touches: { paths: ['path'] },
    label: ({ path }) => localized('Create {0}', path),
    async run({ path, content, overwrite }, context) {
      if (/[\\/]$/.test(path)) throw invalidCall('"path" must name a file; its folders are created with it.');
      const file = await context.resolvePath(path);
      if (!existsSync(file)) return save(file, undefined, Buffer.from(withKeys(NO_FILE, content)), context);
      if (!overwrite) {
        throw new ToolFailure('file_exists', `"${path}" already exists. Use edit_file, or pass overwrite: true.`);
      }
      const old = await readTextFile(file, path, codePage);
      const shown = context.workspaceSecrets.inFile(old.text, slashed(context.root, file));
      removedKeys(shown, content, true);
      context.workspaceSecrets.keepHidden(shown);
      const text = withKeys(shown, old.bom ? content.replace(/^\uFEFF/, '') : content);
      const withLineEnds = /[\r\n]/.test(old.text) ? restoreLineEnds(old.text, fromModel(text)) : text;
      return save(file, old, encode({ ...old, text: withLineEnds }), context);
    },
  });

  const editFile = defineTool({
    name: 'edit_file',
    description: 'Replace text in a file. oldText must match in exactly one place, unless replaceAll is set.',
    input: z.object({
      path: pathArgument,
      oldText: textArgument.min(1).describe('The exact text, with its indentation and without line numbers'),
      newText: textArgument,
      replaceAll: z.boolean().optional(),
    }),
    effect: 'edit',
    kind: 'edit',
    touches: { paths: ['path'] },
    label: ({ path }) => localized('Edit {0}', path),
    async run({ path, oldText, newText, replaceAll }, context) {
      const file = await context.resolvePath(path);
      const old = await readTextFile(file, path, codePage);
      const source = editable(old);
      const shown = context.workspaceSecrets.inFile(withLf(source.text), slashed(context.root, file));
      const { text } = shown;
      const wanted = source.from(fromModel(oldText));
      const first = text.indexOf(wanted);
      if (first < 0) throw noMatch(path, text, wanted);
      if (!replaceAll && text.includes(wanted, first + 1)) throw ambiguous(path, text, wanted);
      requireWholeMarks(shown, wanted);
      const kept = text.split(wanted);
      const replacement = source.from(fromModel(newText));
      if (text.length + (kept.length - 1) * (replacement.length - wanted.length) > LARGEST_FILE) {
        const problem = `The edit would take "${path}" past the limit of ${LARGEST_FILE} bytes`;
        throw new ToolFailure('file_too_large', `${problem}, so nothing was changed. Replace less at a time.`);
      }
      const edited = kept.join(replacement);
      const removed = removedKeys(shown, edited, false);
      context.workspaceSecrets.keepHidden(shown);
      return save(file, old, source.toBytes(restoreLineEnds(source.text, withKeys(shown, edited))), context, removed);
    },
  });

  return [createFile, editFile];
}

function fromModel(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

function noMatch(path: string, text: string, wanted: string): ToolFailure {
  const loose = (value: string): string => value.normalize().replace(/\s+/g, '');
  let hint = 'Read the file again, and copy the text exactly.';
  if (/^\d+\t/.test(wanted)) hint = 'Leave out the line numbers that read_file adds.';
  else if (loose(text).includes(loose(wanted))) hint = `It differs only in spacing or in Unicode form. ${hint}`;
  return new ToolFailure('no_match', `"oldText" does not occur in "${path}", so nothing was changed. ${hint}`);
}

function ambiguous(path: string, text: string, wanted: string): ToolFailure {
  const lines: (number | '…')[] = [];
  for (let at = text.indexOf(wanted); at >= 0 && lines.at(-1) !== '…'; at = text.indexOf(wanted, at + 1)) {
    lines.push(lines.length < LISTED_MATCHES ? text.slice(0, at).split('\n').length : '…');
  }
  const problem = `"oldText" occurs more than once in "${path}" (lines ${lines.join(', ')}), so nothing was changed.`;
  return new ToolFailure('ambiguous_match', `${problem} Add the lines around it, or pass replaceAll: true.`);
}
