import { PolicyEngine, type PolicyOptions, type SessionOptions } from 'tabwarden';
import { launch } from '../support/session.js';

/** A session under this policy. `everything` is all that has left it for the model or the feed. */
export async function guarded(policy: PolicyOptions = {}, options: SessionOptions = {}) {
  const session = await launch({ policy: new PolicyEngine(policy), ...options });
  const output: unknown[] = [];
  session.on('activity', (event) => output.push(event));
  const call = async (tool: string, args: object = {}) => {
    const result = await session.call(tool, args);
    output.push(result);
    return result;
  };
  const open = async (url: string) => {
    const result = await call('open_browser_page', { url });
    const { pageId } = result;
    if (result.status !== 'ok' || !pageId) throw new Error(result.text);
    return {
      pageId,
      text: result.text,
      page: session.page(pageId),
      on: (tool: string, args = {}) => call(tool, { pageId, ...args }),
    };
  };
  return { session, call, open, everything: () => JSON.stringify(output) };
}
