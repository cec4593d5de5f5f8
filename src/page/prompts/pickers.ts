import { intercept, listen } from '../hooks/intercept.js';

/** How a picker fails while file choosers are intercepted, which is while the agent has the tab. */
const INTERCEPTED = /setInterceptFileChooserDialog/;

type Entry = File | Folder;
type Folder = Map<string, Entry>;

/** The browser lets no program answer the File System Access pickers, so a file input stands in for them. */
export function replacePickers(): void {
  const replace = (name: string, pick: (options: { multiple?: boolean }) => Promise<unknown>): void =>
    intercept(window, name, (proceed, [options]) =>
      (proceed() as Promise<unknown>).catch((error: Error) =>
        INTERCEPTED.test(error.message) ? pick(Object(options)) : Promise.reject(error),
      ),
    );
  replace('showOpenFilePicker', async ({ multiple = false }) =>
    (await chooseFiles({ multiple })).map((file) => handleOf(file.name, file)),
  );
  replace('showDirectoryPicker', async () => {
    const [top] = treeOf(await chooseFiles({ webkitdirectory: true }));
    return top && handleOf(...top);
  });
}

function chooseFiles(settings: { multiple?: boolean; webkitdirectory?: boolean }): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file' }, settings);
  return new Promise((resolve, reject) => {
    listen(input, 'change', () => resolve([...(input.files ?? [])]));
    listen(input, 'cancel', () => reject(new DOMException('The user aborted a request.', 'AbortError')));
    input.click();
  });
}

function treeOf(files: File[]): Folder {
  const root: Folder = new Map();
  for (const file of files) {
    let folder = root;
    for (const name of file.webkitRelativePath.split('/').slice(0, -1)) {
      if (!folder.has(name)) folder.set(name, new Map());
      folder = folder.get(name) as Folder;
    }
    folder.set(file.name, file);
  }
  return root;
}

/** A read-only handle: a page must not change the workspace. */
function handleOf(name: string, entry: Entry): FileSystemHandle {
  const refuse = (): Promise<never> => Promise.reject(new DOMException('It is read-only.', 'NotAllowedError'));
  const permission = async (options?: { mode?: string }): Promise<string> =>
    options?.mode === 'readwrite' ? 'denied' : 'granted';
  const isFile = entry instanceof File;
  const methods = {
    queryPermission: permission,
    requestPermission: permission,
    isSameEntry: async (other: unknown): Promise<boolean> => other === handle,
    ...(isFile
      ? { getFile: async (): Promise<File> => entry, createWritable: refuse }
      : { ...folderMethods(entry), removeEntry: refuse }),
  };
  // Methods on a prototype are skipped when a page stores the handle. Its own would make that throw.
  Object.setPrototypeOf(methods, (isFile ? FileSystemFileHandle : FileSystemDirectoryHandle).prototype);
  const handle: FileSystemHandle = Object.create(methods, {
    kind: { value: isFile ? 'file' : 'directory', enumerable: true },
    name: { value: name, enumerable: true },
  });
  return handle;
}

function folderMethods(folder: Folder): object {
  const handles = [...folder].map(([name, entry]) => handleOf(name, entry));
  const iterate = <Item>(pick: (handle: FileSystemHandle) => Item): (() => AsyncGenerator<Item>) =>
    async function* () {
      yield* handles.map(pick);
    };
  const child =
    (kind: FileSystemHandleKind) =>
    async (name: string): Promise<FileSystemHandle> =>
      handles.find((handle) => handle.name === name && handle.kind === kind) ??
      Promise.reject(new DOMException(`There is no ${kind} of that name.`, 'NotFoundError'));
  const entries = iterate((handle) => [handle.name, handle]);
  return {
    entries,
    [Symbol.asyncIterator]: entries,
    keys: iterate((handle) => handle.name),
    values: iterate((handle) => handle),
    getFileHandle: child('file'),
    getDirectoryHandle: child('directory'),
  };
}
