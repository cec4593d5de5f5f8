import { BrowserSession, memoryStorage } from 'tabwarden';
import { onTestFinished } from 'vitest';
import { folder } from '../support/folder.js';

/** A session in a new folder, with a person who says yes unless `answer` says otherwise. */
export async function host({
  files = {},
  root = '',
  trusted = true,
  answer = (_) => ({ allow: true }),
  ...options
} = {}) {
  root ||= await folder(files);
  const asked = [];
  const events = [];
  const session = await BrowserSession.launch({
    workspace: { root, trusted },
    storage: memoryStorage(),
    confirm(request) {
      asked.push(request);
      return answer(request);
    },
    ...options,
  });
  onTestFinished(() => session.close());
  session.on('activity', (event) => events.push(event));
  return { session, root, asked, events, offered: () => session.tools().map(({ name }) => name) };
}
