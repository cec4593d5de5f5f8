import { emulationOf } from '../../browser/emulation/emulation.js';
import type { IsolatedWorld } from '../../browser/frames/isolated-world.js';
import { Operation } from '../../browser/tab/operation.js';
import type { Tab } from '../../browser/tab/tab.js';
import { count } from '../../common/text.js';
import { withoutHash } from '../../common/url.js';
import { ignore } from '../../common/waiting.js';
import type { CheckResult } from '../../page/checks/protocol.js';
import { describe, fold, lineOf, toFindings } from './findings.js';
import { KnownProblems } from './known-problems.js';
import { findProblems } from './page-checks.js';

const BUDGET = { maxElements: 3000, maxMs: 400 };
const MAX_LINES = { added: 4, gone: 2 };
const SOURCES_MS = 2000;
const NEVER = new AbortController().signal;

interface Baseline {
  /** The URL and the view. Problems are compared only within one. */
  scope: string;
  known: KnownProblems;
}

/** Tells, in the next result on a previewed page, which problems its saves have brought and which they have taken away. */
export class SaveChecks {
  readonly #tab: Tab;
  #baseline: Baseline | undefined;
  /** The document and its snapshot when it was last checked. `null` stands for the snapshot of the call under way. */
  #checked: { scope: string; document: number; text: string | undefined | null } | undefined;
  #recording: Promise<void> | undefined;

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  /** Notes the problems of the page as a call has left it, so that the next save is not blamed for them. */
  async afterCall(didAct: boolean): Promise<void> {
    const [tab, checked] = [this.#tab, this.#checked];
    const now = { scope: scopeOf(tab), document: tab.document, text: tab.snapshots.baseline?.text };
    const isSamePage = checked?.scope === now.scope && checked.document === now.document;
    this.#checked = now;
    if (isSamePage && !didAct && (checked.text === null || checked.text === now.text)) return;
    this.#recording = check(tab, NEVER, (result) => {
      if (this.#baseline?.scope === now.scope) this.#baseline.known.note(result, { didAct });
      else this.#baseline = { scope: now.scope, known: new KnownProblems(result) };
    });
    // A document that already has the checks' script runs this one before any later save, so only a new one is waited for.
    if (!isSamePage) await this.#recording;
  }

  /** Call it when the page shows the saves. `hasErrors`: its document has thrown one. */
  async afterSave(signal: AbortSignal, hasErrors: boolean): Promise<void> {
    await this.#recording;
    const [tab, baseline, checked] = [this.#tab, this.#baseline, this.#checked];
    if (baseline?.scope !== scopeOf(tab)) return;
    await check(tab, signal, async (result, operation, world) => {
      this.#checked = { scope: baseline.scope, document: tab.document, text: null };
      const change = baseline.known.compare(result, { isReloaded: checked?.document !== tab.document, hasErrors });
      const [added, gone] = [fold(change.added), fold(change.gone)];
      const findings = await toFindings(
        operation,
        world,
        added.slice(0, MAX_LINES.added),
        performance.now() + SOURCES_MS,
      );
      const lines = [
        ...findings.map((finding) => `new problem: ${lineOf(finding)}`),
        added.length > findings.length && `and ${count(added.length - findings.length, 'more new problem')}`,
        ...gone.slice(0, MAX_LINES.gone).map((problem) => `problem gone: ${describe(tab, problem)}`),
        gone.length > MAX_LINES.gone && `and ${count(gone.length - MAX_LINES.gone, 'more problem')} gone`,
        result.stopped &&
          `the page is large: the check after the save stopped after ${result.stopped.checked} of ${result.stopped.total} elements`,
      ];
      for (const text of lines) if (text) tab.report({ kind: 'preview', text, isEscaped: true });
    });
  }
}

function scopeOf(tab: Tab): string {
  return `${withoutHash(tab.url)} ${emulationOf(tab).key}`;
}

/** Nobody asked for this check, so a page that cannot be checked now fails no call. */
async function check(
  tab: Tab,
  signal: AbortSignal,
  use: (result: CheckResult, operation: Operation, world: IsolatedWorld) => Promise<void> | void,
): Promise<void> {
  if (!tab.isVisible || tab.blocker || tab.connection.activity.unreachable || !tab.environment.mayShow(tab.url)) return;
  const operation = new Operation(tab, { signal });
  await operation
    .inMain(async (world) => use(await findProblems(operation, world, BUDGET), operation, world))
    .catch(ignore)
    .finally(operation.end);
}
