import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { test } from 'vitest';
import { folder } from '../support/folder.js';
import { followTutorial } from './follow-tutorial.js';
import { checkout, expectReadmeExampleToRun } from './project.js';

// npm installs every development dependency and builds the package, which is slow on a busy machine.
test("installed from a git URL, the README's first example runs and the tutorial can be followed", {
  timeout: 1_200_000,
}, async () => {
  // A repository of the files as they are now, committed or not.
  const repository = await folder();
  const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: checkout,
  });
  for (const path of stdout.split('\0').filter((path) => path !== '' && existsSync(join(checkout, path)))) {
    await cp(join(checkout, path), join(repository, path));
  }
  const git = execa({ cwd: repository });
  await git`git init`;
  await git`git add --all`;
  await git`git -c user.name=test -c user.email=test@example.test -c commit.gpgsign=false commit -m Snapshot`;

  await expectReadmeExampleToRun(await followTutorial(`git+${pathToFileURL(repository)}`));
});
