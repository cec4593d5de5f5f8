import { inspect } from 'node:util';
import { CallHalted } from '../../common/progress.js';
import { MAX_TIMER_MS } from '../../common/waiting.js';
import type { ToolContext, ToolDefinition, ToolOutput } from '../../tools/tool.js';
import type { Call } from './call.js';

const USUAL_TIMEOUT_MS = 300_000;
const OUTPUT_KEYS = ['text', 'content', 'image', 'pageId', 'data'];

/** Runs a host's tool, which may return anything, or never. */
export async function runHostCode(
  tool: ToolDefinition,
  context: ToolContext,
  { args, ticket, callProgress, cancel }: Call,
): Promise<ToolOutput> {
  const { name, timeoutMs = USUAL_TIMEOUT_MS } = tool;
  let openQuestions = 0;
  const giveUp = (): void => {
    if (openQuestions > 0) return;
    cancel(new CallHalted('timeout', `${name} gave no answer for ${timeoutMs} ms, and was told to stop.`));
  };
  let timer: NodeJS.Timeout | undefined = setTimeout(giveUp, Math.min(timeoutMs, MAX_TIMER_MS));
  const stopTimer = (): void => {
    clearTimeout(timer);
    timer = undefined;
  };
  context.signal.addEventListener('abort', stopTimer);
  try {
    const timed: ToolContext = {
      ...context,
      progress(line): void {
        timer?.refresh();
        context.progress(line);
      },
      confirm(question): Promise<void> {
        openQuestions++;
        return context.confirm(question).finally(() => {
          openQuestions--;
          timer?.refresh();
        });
      },
    };
    callProgress.start();
    return toOutput(await ticket.hold(async () => tool.run(args, timed)));
  } finally {
    stopTimer();
  }
}

/** A value that is no `ToolOutput` is shown as data, and not lost. */
function toOutput(output: unknown): ToolOutput {
  if (typeof output === 'string' || output === undefined || output === null) return { text: output || 'Done.' };
  const { text, content, image, pageId, data } = output as ToolOutput;
  const isPlain = Object.getPrototypeOf(output) === Object.prototype;
  const isOutput =
    text || content || image || (isPlain && Object.keys(output).every((key) => OUTPUT_KEYS.includes(key)));
  if (!isOutput) return { content: shown(output), data: output };
  if (typeof (text ?? '') !== 'string' || typeof (content ?? '') !== 'string') {
    throw new TypeError('its text and content must be strings');
  }
  return { text: text || (content ? '' : 'Done.'), content: content ?? undefined, image, pageId, data };
}

/** JSON, unless that has no way to say it, as with a cycle, a bigint or a `Map`. */
function shown(value: unknown): string {
  try {
    const json = JSON.stringify(value);
    return json && json !== '{}' ? json : inspect(value);
  } catch {
    return inspect(value, { depth: 8 });
  }
}
