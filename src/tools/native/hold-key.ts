import { z } from 'zod';
import { holdKey, spellKey } from '../../browser/input/keyboard.js';
import { defineActionTool } from '../page-tool.js';
import { labelled, pageId } from '../shared/arguments.js';

export const nativeHoldKey = defineActionTool({
  name: 'native_hold_key',
  description: 'Hold a key or chord down for a time.',
  input: z.strictObject({ pageId, key: z.string(), ms: z.number().min(0).max(30_000) }),
  whileDialog: 'refuse',
  label: ({ key }) => labelled('Hold', key),

  async perform({ key, ms }, operation) {
    const chord = spellKey(key);
    await holdKey(operation, chord, ms);
    return { text: `Held ${chord}.` };
  },
});
