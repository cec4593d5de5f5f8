import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { slashed } from '../common/confine.js';
import { invalidCall } from '../common/failure.js';
import { localized } from '../common/locales/index.js';
import { count, head } from '../common/text.js';
import { defineTool, type ToolContext, type ToolDefinition } from '../tools/tool.js';
import { withLf } from './line-ends.js';
import { readTextFile } from './text-file.js';

/** How much of a result is left for content, beside the tool's own words and the fence. */
export function contentChars({ resultChars }: ToolContext): number {
  return Math.max(resultChars - 600, resultChars / 2);
}

export function readFileTool(codePage?: string): ToolDefinition {
  return defineTool({
    name: 'read_file',
    description: 'Read a text file in the workspace. Each line comes after its number and a tab.',
    input: z.object({
      path: z.string().min(1).describe('Relative to the workspace'),
      startLine: z.int().min(1).optional().describe('The first line, from 1'),
      endLine: z.int().min(1).optional().describe('The last line, inclusive'),
    }),
    effect: 'read',
    kind: 'read',
    touches: { paths: ['path'] },
    label: ({ path }) => localized('Read {0}', path),
    async run({ path: given, startLine = 1, endLine = Infinity }, context) {
      if (endLine < startLine) throw invalidCall(`"endLine" must be ${startLine} or more, as "startLine" is.`);
      const file = await context.resolvePath(given);
      const path = slashed(context.root, file) || '.';
      const { text, bytes, encoding, isGuess } = await readTextFile(file, path, codePage);
      const redacted = context.workspaceSecrets.inFile(withLf(text), path);
      const lines = redacted.text.toWellFormed().split('\n');
      if (lines.at(-1) === '') lines.pop();
      const totalLines = lines.length;
      if (startLine > Math.max(totalLines, 1)) {
        throw invalidCall(`"startLine" is past the end: "${path}" has ${count(totalLines, 'line')}.`);
      }

      const wanted = lines.slice(startLine - 1, endLine);
      const shown = fit(wanted, startLine, contentChars(context));
      const last = startLine + shown.length - 1;
      const notes = [totalLines === 0 ? `${path} is empty.` : `${path}, lines ${startLine}-${last} of ${totalLines}.`];
      if (redacted.values.size > 0) notes.push('Each [redacted:…] mark stands for a key. Copy it as it is in an edit.');
      if (isGuess) notes.push(`It is not Unicode; ${encoding} is a guess.`);
      if (text.includes('\uFFFD') && !isUtf8(bytes))
        notes.push('Bytes that are not valid show as \uFFFD, and cannot be part of an edit.');
      if (shown[0] !== wanted[0])
        notes.push(`Line ${startLine} is cut short; search_files can show other parts of it.`);
      if (shown.length < wanted.length) notes.push(`Continue with startLine: ${last + 1}.`);
      return {
        text: notes.join(' '),
        content: shown.map((line, index) => `${startLine + index}\t${line}`).join('\n') || undefined,
        data: { path, text: shown.join('\n'), startLine, endLine: last, totalLines, encoding },
      };
    },
  });
}

/** The whole lines that fit once numbered, or else the start of the first. */
function fit(lines: string[], firstNumber: number, chars: number): string[] {
  let left = chars;
  const overflow = lines.findIndex((line, index) => {
    left -= `${firstNumber + index}\t\n`.length + line.length;
    return left < 0;
  });
  if (overflow === 0) return [head(lines[0] ?? '', chars)];
  return overflow < 0 ? lines : lines.slice(0, overflow);
}
