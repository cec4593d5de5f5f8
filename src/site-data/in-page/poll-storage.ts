import { type Diff, fingerprintOf } from './diff.js';
import { walkFiles } from './files.js';
import { diffLocal, localEntries } from './local-storage.js';

const MAX_FILES = 500;

export interface PollRequest {
  /** The fingerprints of the saved localStorage entries, to get a diff. Without them the poll gives only a stamp. */
  savedLocal?: number[];
  listDatabases: boolean;
  listFiles: boolean;
}

/** What can be learnt about an origin's data without holding up the page that is using it. A stamp is 0 for no data. */
export interface StoragePoll {
  local?: Diff;
  stamps: { local?: number; databases?: number; files?: number };
}

/** Runs in an isolated world, whose globals the page cannot see. */
export async function pollStorage({ savedLocal, listDatabases, listFiles }: PollRequest): Promise<StoragePoll> {
  const databases = listDatabases ? stampOf(await indexedDB.databases()) : undefined;
  const files = listFiles ? stampOf(await fileMarks()) : undefined;
  if (savedLocal) return { local: diffLocal(savedLocal), stamps: { databases, files } };
  return { stamps: { local: stampOf(localEntries().map(([, fingerprint]) => fingerprint)), databases, files } };
}

async function fileMarks(): Promise<unknown[]> {
  const marks: unknown[] = [];
  try {
    for await (const { path, file } of walkFiles()) {
      if (marks.push([path, file?.size, file?.lastModified]) > MAX_FILES) break;
    }
  } catch {
    // The page removed a file during the walk, which is a change too.
    marks.push(Math.random());
  }
  return marks;
}

function stampOf(marks: unknown[]): number {
  return marks.length > 0 ? fingerprintOf('', JSON.stringify(marks)) : 0;
}
