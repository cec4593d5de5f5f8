import type { BrowserSession, SessionOptions, ToolResult } from 'tabwarden';
import { expect } from 'vitest';
import type { Route } from '../support/server.js';
import { open } from '../support/session.js';

export type CodeResult = ToolResult & { data?: Awaited<ReturnType<BrowserSession['runPlaywrightCode']>>['data'] };

/** A page, with ways to run code on it that are patient with a busy machine. */
export async function openForCode(site: string | Record<string, Route>, options?: SessionOptions) {
  const opened = await open(site, options);
  const call = (args: object) =>
    opened.call('run_playwright_code', { timeoutMs: 50_000, ...args }) as Promise<CodeResult>;
  const run = (code: string, more: object = {}) => call({ code, ...more });
  const collect = ({ data }: CodeResult, more: object = {}) =>
    call({ deferredResultId: data?.deferredResultId, ...more });
  return {
    ...opened,
    run,
    collect,
    /** What the code returns. It must succeed. */
    async value(code: string) {
      const result = await run(code);
      expect(result.status, result.text).toBe('ok');
      return result.data?.value;
    },
    /** Starts code, and returns once it is waiting for the call that is named. */
    async start(code: string, waitsFor: string) {
      const started = await run(code, { timeoutMs: 0 });
      await expect
        .poll(async () => (await collect(started, { timeoutMs: 0 })).text)
        .toContain(`waiting for ${waitsFor}`);
      return started;
    },
    /** Expects each piece of code to be denied by the policy, with this failure code. */
    async expectDenied(code: string, ...snippets: string[]) {
      for (const snippet of snippets) {
        const result = await run(snippet);
        expect.soft(result, `${snippet}\n${result.text}`).toMatchObject({ status: 'denied_by_policy', code });
      }
    },
  };
}
