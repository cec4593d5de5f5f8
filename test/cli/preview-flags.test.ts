import { expect, test } from 'vitest';
import { parseFlags } from '../../src/cli/flags.js';
import { previewOptions } from '../../src/cli/preview-flags.js';
import { MCP_FLAGS } from '../../src/cli/session-flags.js';

const optionsOf = (line: string) => previewOptions(parseFlags(MCP_FLAGS, line.split(' ')));

test('each preview option has a flag', () => {
  const servers = '--preview-server http://localhost:1/?a=b --preview-server admin=http://localhost:2';
  expect(
    optionsOf(`${servers} --preview-env A=b=c --preview-env CI --preview-timeout 1.5 --no-check-after-save`),
  ).toStrictEqual({
    servers: { '.': 'http://localhost:1/?a=b', admin: 'http://localhost:2' },
    env: { A: 'b=c', CI: undefined },
    startTimeoutMs: 1_500,
    checkAfterSave: false,
  });
});

test.each(['--preview-server https://example.invalid', '--preview-timeout soon'])(
  '%s is refused by its name',
  (line) => {
    expect(() => optionsOf(line)).toThrow(line.split(' ')[0]);
  },
);
