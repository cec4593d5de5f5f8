import { AsyncLocalStorage } from 'node:async_hooks';
import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isLoopback } from '../../browser/proxy/direct.js';
import { confine } from '../../common/confine.js';
import { messageOf } from '../../common/failure.js';
import { makeIgnoredFolder } from '../../common/ignored-folder.js';
import { escapeInvisible } from '../../common/text.js';
import { parseUrl } from '../../common/url.js';
import type { BrowserSession, ConfirmAnswer, ConfirmRequest, ToolImage, ToolResult } from '../../index.js';
import type { VerifyData } from '../../verify/types.js';
import { shellQuote, UsageError } from '../flags.js';
import { parseGrant } from '../session-from-flags.js';
import { EXIT, TOOL_COMMANDS, VERIFY_EXIT } from './commands.js';
import type { CommandRequest } from './protocol.js';
import { toolArguments } from './tool-arguments.js';

/** The terminal of the command that is being run. */
export interface Terminal {
  print(message: { out: string } | { err: string }): void;
  ask(question: string): Promise<boolean>;
  signal?: AbortSignal;
}

const current = new AsyncLocalStorage<{ terminal: Terminal; canAsk: boolean }>();

/** The session's `confirm`. It puts a question to the command that caused it. */
export async function askInTerminal(request: ConfirmRequest): Promise<ConfirmAnswer> {
  const { terminal, canAsk } = current.getStore() ?? {};
  const { tool, message, url, code, command, detail, canRemember } = request;
  if (canAsk)
    return {
      allow: (await terminal?.ask(escapeInvisible([code, detail, message].filter(Boolean).join('\n')))) === true,
    };
  const host = parseUrl(url ?? '')?.hostname;
  if (canRemember && code === undefined && host !== undefined && isLoopback(host)) return { allow: true };
  const grant =
    command === undefined ? shellQuote(`${tool}${host ? `@${host}` : ''}`) : `${tool} ${shellQuote(command)}`;
  const how = canRemember
    ? `The user can allow it with: tabwarden allow ${grant}`
    : 'The user can answer by running this command in a terminal.';
  terminal?.print({ err: escapeInvisible(`${message} There is no terminal to ask in. ${how}`) });
  return { allow: false };
}

/** Resolves to the exit status. */
export async function runCommand(
  session: BrowserSession,
  workspace: string,
  request: CommandRequest,
  terminal: Terminal,
): Promise<number> {
  try {
    return await current.run({ terminal, canAsk: request.canAsk }, () =>
      request.name === 'allow' ? allow(session, request.args) : callTool(session, workspace, request, terminal),
    );
  } catch (error) {
    const isUsage = error instanceof UsageError;
    terminal.print({
      err: `tabwarden: ${messageOf(error)}${isUsage ? `\n"tabwarden ${request.name} --help" says how to use it.` : ''}`,
    });
    return isUsage || request.name === 'verify' ? EXIT.usage : EXIT.failed;
  }
}

async function allow(session: BrowserSession, [entry, command]: string[]): Promise<number> {
  if (entry === undefined) throw new UsageError('Give a tool, as in open_browser_page@example.com.');
  await session.permissions.grant({ ...parseGrant(entry), command, scope: 'workspace' });
  return EXIT.ok;
}

async function callTool(
  session: BrowserSession,
  workspace: string,
  request: CommandRequest,
  terminal: Terminal,
): Promise<number> {
  const args = [...request.args];
  const take = (flag: string, count: number): string[] => {
    const at = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).indexOf(flag);
    return at < 0 ? [] : args.splice(at, count);
  };
  const isJson = take('--json', 1).length > 0;
  const [, reportFolder] = request.name === 'verify' ? take('--report', 2) : [];
  const command = TOOL_COMMANDS.get(request.name);
  const name = command?.tool ?? args[0];
  if (name === undefined) throw new UsageError('Give a tool, and its arguments as JSON.');
  const tool = session.tools().find((each) => each.name === name);
  const raw = args[1] === '-' ? request.input : args[1];
  const given = command ? tool && toolArguments(command, tool, { ...request, args }, workspace) : raw;
  const onProgress = (line: string): void => {
    if (request.canAsk || name === 'verify') terminal.print({ err: escapeInvisible(line) });
  };
  const { image, ...result } = await session.call(name, given ?? {}, { signal: terminal.signal, onProgress });
  if (terminal.signal?.aborted) session.noteUndelivered(name, result);

  const path = image && (Object(result.data).path ?? (await saveImage(workspace, image)));
  const imagePath = path && resolve(workspace, path);
  terminal.print({
    out: isJson ? JSON.stringify({ ...result, imagePath }) : [result.text, imagePath].filter(Boolean).join('\n'),
  });
  if (reportFolder !== undefined && result.status === 'ok')
    await writeReport(session, resolve(request.cwd, reportFolder), terminal);
  return request.name === 'verify' ? verifyStatus(result, args.includes('--accept')) : statusOf(result);
}

function statusOf({ status }: ToolResult): number {
  if (status === 'ok') return EXIT.ok;
  return status === 'declined' ? EXIT.declined : status === 'invalid_call' ? EXIT.usage : EXIT.failed;
}

function verifyStatus({ status, data }: ToolResult, accepts: boolean): number {
  if (status !== 'ok') return VERIFY_EXIT.notCompared;
  const { changed, findings, flows, routes } = data as VerifyData;
  // A flow that no longer replays cannot be accepted.
  if (accepts && changed && findings.every(({ kind }) => kind !== 'step')) return VERIFY_EXIT.unchanged;
  if (changed) return VERIFY_EXIT.changed;
  const statuses = [...flows, ...routes].map((each) => each.status);
  return statuses.includes('unchanged') && !statuses.includes('not covered')
    ? VERIFY_EXIT.unchanged
    : VERIFY_EXIT.notCompared;
}

async function saveImage(workspace: string, { data, mediaType }: ToolImage): Promise<string> {
  const folder = await confine(workspace, join('.tabwarden', 'screenshots'), () => false);
  await makeIgnoredFolder(folder);
  const path = join(folder, `${Date.now()}.${mediaType === 'image/png' ? 'png' : 'jpg'}`);
  await writeFile(path, data, 'base64');
  return path;
}

async function writeReport(session: BrowserSession, folder: string, terminal: Terminal): Promise<void> {
  const { html = '', markdown = '' } = (await session.verifyReport()) ?? {};
  await mkdir(folder, { recursive: true });
  await Promise.all([writeFile(join(folder, 'index.html'), html), writeFile(join(folder, 'summary.md'), markdown)]);
  terminal.print({ err: `The report is ${join(folder, 'index.html')}, and its summary is summary.md beside it.` });
}
