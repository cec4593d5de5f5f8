import { z } from 'zod';
import { defineBrowserTool } from '../browser-tool.js';
import { labelled } from '../shared/arguments.js';

export const nativeSafetyCheck = defineBrowserTool({
  name: 'native_safety_check',
  description: "Ask the person whether to go on despite the model provider's warnings.",
  input: z.strictObject({ warnings: z.array(z.string()).min(1) }),
  effect: 'read',
  label: () => labelled('Safety check', 'Проверка безопасности'),

  async run({ warnings }, context) {
    await context.confirm({
      title: { en: 'Go On Despite a Warning?', ru: 'Продолжить, несмотря на предупреждение?' },
      message: {
        en: `The model's provider warns about the agent's next action: ${warnings.join(' ')}`,
        ru: `Поставщик модели предупреждает о следующем действии агента: ${warnings.join(' ')}`,
      },
    });
    return { text: 'The user accepted the warning.' };
  },
});
