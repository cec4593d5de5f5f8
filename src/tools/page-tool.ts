import type { z } from 'zod';
import { DialogOpened } from '../browser/tab/modal.js';
import type { Operation } from '../browser/tab/operation.js';
import { traceEvents } from '../inspect/trace-message.js';
import { type BrowserToolName, rulesOf } from '../policy/tool-rules.js';
import type { BrowserOutput, BrowserTool, BrowserToolContext, WhileDialog } from './browser-tool.js';
import { type PageData, report } from './shared/report.js';
import { type Done, performAction, runOnTab } from './shared/run-on-tab.js';

type PageInput = z.ZodObject<{ pageId: z.ZodType<string | undefined> }, z.core.$strict>;

type Declaration<Input extends PageInput, Name> = Omit<
  BrowserTool<Input, unknown, Name>,
  'page' | 'alternative' | 'run'
>;

export interface PageTool<Input extends PageInput, Data, Name> extends Declaration<Input, Name> {
  whileDialog: WhileDialog;
  /** The tab is `operation.tab`. */
  run(args: z.output<Input>, operation: Operation, context: BrowserToolContext): Promise<BrowserOutput<Data>>;
}

export interface ActionTool<Input extends PageInput, Name> extends Omit<Declaration<Input, Name>, 'effect'> {
  whileDialog: 'refuse';
  /** Sends the input. Waiting for its effects and reporting the change follow by themselves. */
  perform(args: z.output<Input>, operation: Operation, context: BrowserToolContext): Promise<Done>;
}

/**
 * A tool that works on one open page. This finds the tab, makes the `Operation`, records it, deals with
 * dialogs, and checks access again before anything of the page goes out. Only a tool whose data is `PageData` can have a
 * dialog as its result: any other must `refuse`, or `run`.
 */
export function definePageTool<Input extends PageInput, Data, Name extends BrowserToolName>({
  whileDialog,
  run,
  ...declaration
}: PageTool<Input, Data, Name>): BrowserTool<Input, Data, Name> {
  const usesContent = rulesOf(declaration.name).url === 'content';
  return {
    ...declaration,
    page: { whileDialog },
    async run(args, context): Promise<BrowserOutput<Data>> {
      const tab = context.tabs.get(args.pageId ?? '');
      const requireAccess = (): void => {
        if (tab.state === 'closed') return;
        // The browser's own error page holds nothing of the site's, though its tab may have become private.
        if (!tab.isVisible || (usesContent && !tab.connection.activity.unreachable)) context.requireAccess(tab);
      };
      if (tab.dialog && whileDialog === 'refuse') throw new DialogOpened(report(tab, {}).content);
      if (declaration.effect === 'read') await traceEvents(tab, context.signal);
      const work = (operation: Operation): Promise<BrowserOutput<Data>> => run(args, operation, context);
      return (await runOnTab(context, tab, work, whileDialog === 'report').finally(
        requireAccess,
      )) as BrowserOutput<Data>;
    },
  };
}

/** A page tool that acts as a person would, waits for the effects, and returns what changed. */
export function defineActionTool<Input extends PageInput, Name extends BrowserToolName>({
  perform,
  ...declaration
}: ActionTool<Input, Name>): BrowserTool<Input, PageData, Name> {
  return definePageTool({
    ...declaration,
    effect: 'change',
    run: (args, operation, context) => performAction(context, operation, () => perform(args, operation, context)),
  });
}
