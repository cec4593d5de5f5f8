import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionOptions } from 'tabwarden';
import { folder } from '../support/folder.js';
import { launch } from '../support/session.js';

/** Previews a file of a new workspace, or of `files` if that is one's path, in a new session. */
export async function previewOf(
  files: Record<string, string> | string,
  path = 'index.html',
  options: SessionOptions = {},
) {
  const root = typeof files === 'string' ? files : await folder(files);
  const session = await launch({ ...options, workspace: { root, ...options.workspace } });
  const opened = await session.openLocalPreview({ path });
  const { pageId } = opened;
  return {
    root,
    session,
    opened,
    pageId,
    page: session.page(pageId),
    save: (file: string, content: string) => writeFileSync(join(root, file), content),
    read: () => session.readPage({ pageId, full: true }),
  };
}
