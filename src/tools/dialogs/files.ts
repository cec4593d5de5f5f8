import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { aimAt } from '../../browser/input/aim.js';
import { findTarget, type Target } from '../../browser/input/targets.js';
import type { Modal } from '../../browser/tab/modal.js';
import type { Operation } from '../../browser/tab/operation.js';
import { denial, invalidCall, ToolFailure } from '../../common/failure.js';
import { count } from '../../common/text.js';
import { ignore } from '../../common/waiting.js';
import type { BrowserToolContext } from '../browser-tool.js';
import { type PageOutput, performAction } from '../shared/run-on-tab.js';

const MAX_FOLDER_ENTRIES = 5000;
const COPY = 1;

export async function chooseFiles(
  operation: Operation,
  context: BrowserToolContext,
  modal: Modal & { kind: 'filechooser' },
  files: string[],
): Promise<PageOutput> {
  const { chooser } = modal;
  const kind =
    (await operation.step(() => chooser.element().getAttribute('webkitdirectory'))) === null ? 'file' : 'folder';
  if (files.length > 1 && (kind === 'folder' || !chooser.isMultiple())) {
    throw invalidCall(`This file chooser takes one ${kind}.`);
  }
  const paths = await resolveAll(context, files, [kind], 'The chooser is still waiting.');
  return performAction(context, operation, async () => {
    const text = paths.length > 0 ? `Chose ${count(paths.length, kind)}.` : 'Cancelled the file chooser.';
    operation.tab.closeModal(modal);
    operation.progress.completeWithNextInput(text);
    if (paths.length > 0) await operation.input(() => chooser.setFiles(paths));
    else await operation.input(() => chooser.element().dispatchEvent('cancel').catch(ignore));
    return { text };
  });
}

/** Drops files as from the desktop: on `ref`, or else on the page's one drop zone, or else on its middle. */
export async function dropFiles(
  operation: Operation,
  context: BrowserToolContext,
  files: string[],
  ref: string | undefined,
): Promise<PageOutput> {
  const paths = await resolveAll(context, files, ['file', 'folder'], 'Nothing was dropped.');
  return performAction(context, operation, async () => {
    const { session, worlds } = await operation.link();
    const zone = ref ? await findTarget(operation, { ref }) : await onlyDropZone(operation);
    const world = zone?.world ?? (await operation.step(() => worlds.main()));
    const { x, y } = zone ? await aimAt(operation, zone, 'reach') : await operation.call(world, 'viewportCenter');
    const drag = (type: 'dragEnter' | 'dragOver' | 'drop' | 'dragCancel'): Promise<unknown> =>
      session.send('Input.dispatchDragEvent', {
        type,
        x,
        y,
        data: { items: [], files: paths, dragOperationsMask: COPY },
      });

    await operation.call(world, 'watchDragOver');
    await operation.prepare(() => drag('dragEnter'));
    await operation.prepare(() => drag('dragOver'));
    await operation.call(world, 'frame');
    const place = zone?.label ?? 'the page';
    // The browser itself would open a file that the page does not take.
    if (!(await operation.call(world, 'acceptsDrop'))) {
      await operation.prepare(() => drag('dragCancel'));
      const advice = 'Click the control that opens one, or give the ref of a drop zone.';
      throw new ToolFailure('no_dialog', `No file chooser is waiting, and ${place} takes no dropped files. ${advice}`);
    }
    const text = `Dropped ${count(paths.length, 'file')} on ${place}.`;
    operation.progress.completeWithNextInput(text);
    await operation.input(() => drag('drop'));
    return { text };
  });
}

function onlyDropZone(operation: Operation): Promise<Target | undefined> {
  return operation.inMain(async (world) => {
    const [handle, ...others] = await operation.call(world, 'dropZones');
    if (others.length === 0) return handle === undefined ? undefined : { world, handle, label: 'the drop zone' };
    const zones = `No file chooser is waiting, and the page has ${others.length + 1} drop zones.`;
    throw invalidCall(`${zones} Give the ref of the one that you mean, or hover over it first.`);
  });
}

async function resolveAll(
  context: BrowserToolContext,
  files: string[],
  kinds: ('file' | 'folder')[],
  outcome: string,
): Promise<string[]> {
  const paths: string[] = [];
  for (const file of files) {
    const path = await context.resolvePath(file);
    const stats = await stat(path).catch(ignore);
    if (stats?.isDirectory() && kinds.includes('folder')) await requireAllAllowed(context, file, path);
    else if (!stats?.isFile() || !kinds.includes('file')) {
      const message = `${JSON.stringify(file)} is not a ${kinds.join(' or ')} in the workspace. ${outcome}`;
      throw new ToolFailure('not_found', message);
    }
    await context.workspaceSecrets.requireUploadable(path, file);
    paths.push(path);
  }
  return paths;
}

/** The page gets all that a folder holds, so the file rules apply to each entry. */
async function requireAllAllowed(context: BrowserToolContext, name: string, root: string): Promise<void> {
  const folders = [''];
  let entries = 0;
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
      if (++entries > MAX_FOLDER_ENTRIES) throw invalidCall(`A folder may hold at most ${MAX_FOLDER_ENTRIES} entries.`);
      const path = join(name, folder, entry.name);
      await context.workspaceSecrets.requireUploadable(await context.resolvePath(path), path);
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (!entry.isFile()) {
        throw denial('bad_path', `${JSON.stringify(path)} is a link or a special file, so its folder was not given.`);
      }
    }
  }
}
