import { ignore } from '../../common/waiting.js';
import type { Answer } from '../flows/flow.js';
import { shapeOf } from '../flows/requests.js';
import { lostFields, shapeFacts } from './body-facts.js';
import { type ServedRead, sendAgain } from './served-content.js';

/**
 * A read that follows a held write is answered from the recording, which would hide a mistake in the server's code for it.
 * So the server is asked too, for what does not depend on its data: that it answers, and with the same fields.
 */
export async function faultsOfRead(read: ServedRead, recorded: Answer, signal: AbortSignal): Promise<string[]> {
  let response: Response;
  try {
    response = await sendAgain(read, signal);
  } catch (error) {
    return Object(error).name === 'TimeoutError' ? [`${recorded.request} gets no answer from the server`] : [];
  }
  const body = await response.text().catch(ignore);
  const { pathname } = new URL(read.url);
  // A path with an id may name a record that the held write would have made.
  const isMissing = response.status === 404 && recorded.status < 400 && shapeOf(pathname) === pathname;
  if (response.status >= 500 || isMissing) return [`${recorded.request} gets ${response.status} from the server`];
  const lost = response.ok ? lostFields(shapeFacts(recorded.body ?? ''), shapeFacts(body ?? '')) : [];
  return lost.map((field) => `${recorded.request} has lost ${field}`);
}
