import { type ChangedText, changedText } from '../../snapshot/changed-text.js';
import type { Snapshot } from '../../snapshot/view.js';
import type { TrackedRequest } from '../collectors/request-tracker.js';
import type { PageEvent } from './event-log.js';
import { describeModal, type WaitingDialog } from './modal.js';
import type { Operation } from './operation.js';
import { Writes } from './writes.js';

/** A request for a document or for data. */
export interface RecordedRequest {
  /** Its `id` in `read_network`. */
  id: string;
  method: string;
  url: string;
  /** Such as `document`, `fetch` or `websocket`. */
  type: string;
  /** Absent while there is no answer. */
  status?: number;
  error?: string;
  /** Set if it was sent to change something on the app's own servers, and is no poll or analytics. */
  isWrite?: true;
  /** What `set_conditions` did to it. */
  mock?: TrackedRequest['mock'];
}

/** What one action caused, as plain JSON. The result's text, the feed and the exported test are made from it. */
export interface ActionRecord {
  pageId: string;
  /** Our own words on what was done. */
  summary: string;
  /** Lines on how it went, which may quote the page. */
  remarks: string[];
  url: string;
  /** Where the page was when it was last read before the action. */
  previousUrl?: string;
  isNewDocument: boolean;
  text: ChangedText;
  /** The texts that came up during the wait, though they may be gone again. */
  appeared: string[];
  requests: RecordedRequest[];
  /** Errors, console messages, downloads and new tabs. */
  events: PageEvent[];
  dialog?: WaitingDialog;
  /** Work that it started, and that had not ended. */
  pending: string[];
}

type Told = Partial<Pick<ActionRecord, 'summary' | 'remarks' | 'appeared' | 'pending'>>;

/** `before` is the tab's latest reading when the operation began. Call this before the tab's events are delivered. */
export function recordAction(operation: Operation, before: Snapshot | undefined, told: Told = {}): ActionRecord {
  const { tab, startedAt, progress } = operation;
  const { mayShow, redactor } = tab.environment;
  const { summary = progress.summary, remarks = [], appeared = [], pending = [] } = told;
  const after = tab.snapshots.latest;
  const dialog = tab.modal && describeModal(tab.modal, mayShow(tab.url));
  const logged = tab.logs.network
    .dataSince(startedAt)
    .filter(({ pageUrl, request }) => mayShow(pageUrl) && (request.type === 'document' || mayShow(request.frameUrl)));
  const writes = logged.filter((each) => tab.feature(Writes).isWrite(each));
  const requests = logged.map((each): RecordedRequest => {
    const { method, url, type, status, error, mock } = each.request;
    return {
      ...{ id: `r${each.id}`, method, url, type },
      ...(status !== undefined && { status }),
      ...(error !== undefined && { error }),
      ...(writes.includes(each) && { isWrite: true }),
      ...(mock && { mock }),
    };
  });
  // What a page sends as it loads is not the navigation's doing.
  const sent = operation.trace.url === undefined ? tab.feature(Writes).describe(writes) : '';
  return {
    pageId: tab.id,
    summary,
    remarks: [...remarks, sent].filter(Boolean),
    url: after && after !== before ? after.url : tab.url,
    ...(before && { previousUrl: before.url }),
    isNewDocument: tab.document !== before?.document,
    text: changedText(before?.text ?? '', after?.text ?? ''),
    appeared,
    requests,
    events: tab.events.since(startedAt, { redact: (text) => redactor.text(text), mayShow }),
    ...(dialog && { dialog }),
    pending,
  };
}
