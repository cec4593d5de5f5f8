import { z } from 'zod';
import { localized } from '../../common/locales/index.js';
import { defineBrowserTool } from '../browser-tool.js';
import { labelled } from '../shared/arguments.js';

export const nativeSafetyCheck = defineBrowserTool({
  name: 'native_safety_check',
  description: "Ask the person whether to go on despite the model provider's warnings.",
  input: z.strictObject({ warnings: z.array(z.string()).min(1) }),
  effect: 'read',
  label: () => labelled('Safety check'),

  async run({ warnings }, context) {
    await context.confirm({
      title: localized('Go On Despite a Warning?'),
      message: localized("The model's provider warns about the agent's next action: {0}", warnings.join(' ')),
    });
    return { text: 'The user accepted the warning.' };
  },
});
