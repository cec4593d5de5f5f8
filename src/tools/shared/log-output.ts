import type { Tab } from '../../browser/tab/tab.js';
import type { LogReport } from '../../inspect/console-report.js';
import type { BrowserOutput } from '../browser-tool.js';

/** A part of a log as a tool's result. `more` says what its cursor leads to. */
export function logOutput<Data extends { cursor?: string }>(
  tab: Tab,
  report: LogReport<Data>,
  more: string,
): BrowserOutput<Data> {
  const { cursor } = report.data;
  return { ...report, pageId: tab.id, ...(cursor && { footer: `${more}, repeat the call with cursor: "${cursor}"` }) };
}
