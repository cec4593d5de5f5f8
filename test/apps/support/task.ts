import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserSession } from 'tabwarden';
import type { App } from './app.js';
import type { Driver } from './driver.js';

const JUDGE_TIMEOUT_MS = 8000;

export interface Task<Backend = unknown> {
  name: string;
  /** Does the work in a new tab, signed in. It returns an answer if the task is a question. */
  run(page: Driver): Promise<unknown>;
  /** Throws unless the app itself shows that the work is done, or that the answer is right. */
  judge(backend: Backend, answer: unknown): unknown;
}

/** An app's tasks touch different data, so any of them can run on one start of it, in any order. */
export interface Suite<Backend = unknown> {
  app: App<Backend>;
  tasks: Task<Backend>[];
}

export function suite<Backend>(app: App<Backend>, tasks: Task<Backend>[]): Suite {
  return { app, tasks };
}

export interface TaskRun {
  session: BrowserSession;
  page: Driver;
  backend: unknown;
  /** Called once the task has passed, while its tab is still open. */
  onEnd?(ended: { session: BrowserSession; pageId: string }): unknown;
}

export async function runTask(task: Task, { session, page, backend, onEnd }: TaskRun) {
  await assert.rejects(async () => task.judge(backend, undefined), 'The judge passes before any work is done.');
  try {
    const answer = await task.run(page);
    await eventually(() => task.judge(backend, answer));
    await onEnd?.({ session, pageId: page.pageId });
  } finally {
    if (page.pageId) await session.call('close_page', { pageId: page.pageId });
  }
}

/** Some apps write to disk a moment after they say that they have saved. */
async function eventually(check: () => unknown) {
  const deadline = Date.now() + JUDGE_TIMEOUT_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(200);
    }
  }
}
