import { memoryStorage } from '../storage/memory.js';
import type { SessionOptions } from './options.js';
import { Pipeline } from './pipeline/pipeline.js';
import { SessionServices, type SessionSetup } from './services.js';

/**
 * Makes the sessions in which flows and routes are replayed. Each borrows the agent's browser, and so has a fresh context
 * under the same policy, with the same pipeline and guards.
 */
export function replaySessions({ browser = {}, secrets }: SessionOptions): SessionSetup['openReplaySession'] {
  const { viewport, deviceScaleFactor, locale, timezoneId, geolocation, permissions, proxy } = browser;
  const { allowPartialFilter, allowNoSandbox } = browser;
  const open: SessionSetup['openReplaySession'] = async (parent, previews) => {
    const options: SessionOptions = {
      ...{ secrets, policy: parent.policy, limits: parent.limits, dataStorage: 'ephemeral' },
      // Opening the app has been judged already. A question that is always asked has no one to answer it.
      confirm: ({ canRemember }) => ({ allow: canRemember }),
      downloadsDir: `${parent.workFolder().root}/.tabwarden/verify/downloads`,
      browser: {
        ...{ viewport, deviceScaleFactor, locale, timezoneId, geolocation, permissions, proxy },
        ...{ allowPartialFilter, allowNoSandbox, instance: await parent.browserHost.browser() },
      },
    };
    const services = new SessionServices(options, {
      root: parent.workFolder().root,
      storage: memoryStorage(),
      isModuleEnabled: () => false,
      openReplaySession: open,
      parent: { services: parent, previews },
    });
    const pipeline = new Pipeline(services);
    return {
      tabs: services.tabs,
      call: (tool, args, signal) => pipeline.call(tool, args, { signal }),
      close: () => services.close(),
    };
  };
  return open;
}
