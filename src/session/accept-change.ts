import { CallProgress } from '../common/progress.js';
import { ignore } from '../common/waiting.js';
import { verify } from '../tools/verify.js';
import type { SessionServices } from './services.js';
import { browserContext } from './tool-contexts.js';

/** This is the person's act, so it is no call of the agent's: a takeover does not hold it, and it takes none of its notices. */
export async function acceptChange(services: SessionServices, id: string): Promise<void> {
  const { review, policy, closed } = services;
  const change = review.find(id);
  if (!change) throw new Error('That change no longer stands. Look at the list of changes again.');
  const { canAccept, ...scope } = change;
  if (!canAccept) {
    throw new Error(
      'That change is against a commit, or in a flow that no longer replays. Verify with no base, or record the flow again.',
    );
  }
  const context = browserContext(
    services,
    { tool: verify.name, args: scope },
    {
      ...{ signal: closed, hostSignal: undefined, progress: ignore, calledAt: performance.now() },
      callProgress: new CallProgress(),
      steps: { validate: ignore, call: () => Promise.reject(new Error('verify has no steps.')) },
    },
  );
  const run = async (accept: boolean): Promise<void> => {
    const { effect, reason } = policy.decide({ tool: verify.name });
    if (effect === 'deny') throw new Error(`Accepting replays the app, which the rules do not allow now. ${reason}`);
    await verify.run({ ...scope, base: undefined, accept }, context);
  };
  // The baseline is taken from the app as it is now, which must be what the person has looked at.
  await run(false);
  if (!review.find(id))
    throw new Error('The app has changed again, so nothing was accepted. Look at its changes again.');
  await run(true);
}
