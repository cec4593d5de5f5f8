import { inject, test } from 'vitest';
import { followTutorial } from './follow-tutorial.js';

test('from the tarball, the tutorial previews, acts, saves a flow, catches a mistake and leaves no process', async () => {
  await followTutorial(inject('tarball'));
});
