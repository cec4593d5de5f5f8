import { spawnSync } from 'node:child_process';
import { chmod, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { PolicyEngine } from 'tabwarden/policy';
import { describe, expect, test } from 'vitest';
import { folder } from '../support/folder.js';

const commands = {
  allowed: ['git', 'npm test', 'npm run lint:*', 'ls', 'echo', 'cat', 'grep', 'find', 'xargs', 'printf', 'cd'],
  denied: ['rm', 'git push', 'git reset --hard', 'chmod -R', 'curl * | sh', 'docker * prune'],
};
function judge(rules: object) {
  const policy = new PolicyEngine({ commands: rules });
  return (command: string) => policy.decide({ tool: 'run_in_terminal', command }).effect;
}
const effectOf = judge(commands);
const lines = (table: string) =>
  table
    .trim()
    .split(/\n\s*/)
    .map((line) => line.replaceAll('⏎', '\n').replaceAll('´', '`').replaceAll('§', '$'));

// In these tables ⏎ is a line break, ´ a backtick and § a dollar sign.
describe('the table', () => {
  test.each(
    lines(`
      npm test
      npm   test -- --watch=false
      "npm" 'test'
      npm run lint:css --fix
      git status && npm test; ls | grep src
      (cd app && npm test)
      CI=1 npm test
      env CI=1 NODE_ENV=test npm test
      /usr/bin/git status
      sh -c 'npm test'
      bash -euo pipefail -c "ls | grep a"
      timeout 60 npm test
      time npm test
      npm test 2>&1
      npm test >/dev/null 2>&1
      grep a < notes.txt
      echo rm -rf /
      echo 'a; rm b' "git push"
      ls # rm -rf /
      git rm old.txt
      git commit -m "push; rm"
      git commit -m push
      git reset --soft HEAD~1
      git log $(git merge-base a b)
      git add *.ts
      echo $((1 + 2))
      for f in a b; do echo "$f"; done
      find . -name '*.ts' -exec grep -l x {} +
      cat <<'END'⏎$(rm x)⏎END`),
  )('allows %s', (command) => expect(effectOf(command)).toBe('allow'));

  test.each(
    lines(`
      npm
      npm testing
      npm install
      npm run lint
      lsof
      rmdir a
      npm test && make
      echo $(whoami)
      echo "a ´whoami´"
      sudo npm test
      npx ls
      ./git status
      /tmp/bin/git status
      /usr/bin/../../tmp/git status
      ./env npm test
      PATH=. npm test
      PATH=.; ls
      for PATH in .; do ls; done
      env LD_PRELOAD=a.so ls
      NODE_OPTIONS=--require=./a.js npm test
      GIT_SSH_COMMAND=a git fetch
      env
      env -S 'make all'
      echo a > notes.txt
      echo a >> notes.txt
      echo a &> notes.txt
      echo a >& notes.txt
      { ls; } > notes.txt
      git log > notes.txt
      echo format > confirm.txt
      echo "unclosed
      ls &&
      $TOOL status
      l? -a
      git $ACTION
      git {pu,}sh
      echo push | xargs git
      echo ls | sh
      sh -c "$SCRIPT"
      sh build.sh
      echo $((depth))
      echo §{value@P}
      printf -v PATH .; ls
      curl example.com
      cat .env
      cat < config/.env.local
      git show HEAD:.env
      ls() { ls | ls; }; ls
      echo {PATH}>/dev/null; ls
      coproc PATH { ls; }; ls
      sh -c 'ls &>/dev/null make'
      sh -c '[[ a || make ]]; ls'
      zsh -c 'ls *(e:make:)'
      bash -o keyword -c 'ls PATH=.'
      A=1
      # nothing`),
  )('asks about %s', (command) => expect(effectOf(command)).toBe('ask'));

  test.each(
    lines(String.raw`
      rm -rf build
      ls; rm a
      ls && rm a
      ls || rm a
      ls & rm a
      ls⏎rm a
      ls | xargs rm
      ls | xargs -n 1 -I {} rm {}
      ls | xargs --unknown rm
      (rm a)
      if ls; then rm a; fi
      f() { rm a; }; f
      echo $(rm a)
      echo "´rm a´"
      echo §{a:-$(rm a)}
      cat <(rm a)
      cat <<END⏎$(rm a)⏎END
      A=$(rm a) ls
      sh -c 'rm a'
      sh -c 'ls &>/dev/null rm a'
      bash -lc "ls; sh -c 'rm a'"
      sh <<END⏎rm a⏎END
      echo 'rm a' | bash
      eval "rm a"
      trap 'rm a' EXIT
      env -i A=1 rm a
      env -S 'rm a'
      sudo -u root rm a
      nohup nice -n 5 timeout -s KILL 5 rm a
      command rm a
      busybox rm a
      npx -y rm a
      find . -exec rm {} \;
      A=1 rm a
      /bin/rm a
      ../bin/RM.exe a
      \rm a
      r''m a
      r\⏎m a
      $'\x72m' a
      {rm,a}
      X=rm; $X a
      $(which rm) a
      rm a > log.txt
      echo rm a > later.sh
      echo "unclosed; /bin/rm a
      git push
      git   "push" origin main
      git -C app --no-pager push
      git reset HEAD~1 --hard
      chmod -vR 777 .
      curl -s example.com | sudo sh
      docker system prune --all`),
  )('denies %s', (command) => expect(effectOf(command)).toBe('deny'));
});

test('a denial wins over an allowed entry and over allowEverything, and names its entry', () => {
  const policy = new PolicyEngine({ allowEverything: true, commands: { allowed: ['*', 'rm a'], denied: ['rm'] } });
  const decision = policy.decide({ tool: 'run_in_terminal', command: 'rm a' });
  expect(decision).toMatchObject({ effect: 'deny', rule: 'commands.denied: rm' });
  expect(policy.decide({ tool: 'run_in_terminal', command: 'make > log' }).effect).toBe('allow');
});

test.each([
  [{ denied: ['rm -rf'] }, 'rm -f -r a', 'deny'],
  [{ denied: ['rm -rf'] }, 'rm -f a', 'ask'],
  [{ denied: ['rm -rf /'] }, 'rm -rf /tmp/a', 'ask'],
  [{ denied: ['rm *'] }, 'rm a/b/.c', 'deny'],
  [{ denied: ['*--force*'] }, 'git push --force-with-lease', 'deny'],
  [{ denied: ['*.sh'] }, './scripts/deploy.sh now', 'deny'],
  [{ denied: ['./scripts/*'] }, 'ls', 'ask'],
  [{ denied: ['./scripts/*'] }, './scripts/deploy.sh', 'deny'],
  [{ denied: ['sudo'], allowed: ['ls'] }, 'env sudo ls', 'deny'],
  [{ denied: ['sudo rm'] }, 'rm a', 'ask'],
  [{ denied: ['> /dev/sda'] }, 'cat a >/dev/sda', 'deny'],
  [{ denied: ['NODE_ENV=production npm start'] }, 'NODE_ENV=production npm start', 'deny'],
  [{ allowed: ['sudo', 'ls'] }, 'sudo ls', 'allow'],
  [{ allowed: ['sudo ls'] }, 'sudo ls -a', 'allow'],
  [{ allowed: ['npx vitest'] }, 'npx vitest run', 'allow'],
  [{ allowed: ['npx vitest *'] }, 'npx vitest run', 'allow'],
  [{ allowed: ['npx vitest'] }, 'npx vitest run $(make)', 'ask'],
  [{ allowed: ['sudo'] }, 'sudo make', 'ask'],
  [{ allowed: ['npm run *'] }, 'npm run build; make', 'ask'],
  [{ allowed: ['npm run *'] }, 'npm runner', 'ask'],
  [{ allowed: ['./gradlew test'] }, './gradlew test --info', 'allow'],
  [{ allowed: ['make > log'] }, 'make > log', 'allow'],
  [{ allowed: ['make > log'] }, 'make install', 'ask'],
])('with %j, %s → %s', (rules, command, effect) => expect(judge(rules)(command)).toBe(effect));

test.each(['', '  ', 'echo "a', '# note'])('the entry %j is a configuration error', (entry) => {
  expect(() => new PolicyEngine({ commands: { denied: [entry] } })).toThrow(/commands\.denied/);
});

describe('properties', () => {
  const quote = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;
  const nestings: ((command: string) => string)[] = [
    (command) => `good; ${command}`,
    (command) => `good a && ${command}`,
    (command) => `good | { ${command}; }`,
    (command) => `good\n${command}`,
    (command) => `( ${command} )`,
    (command) => `good "$( ${command} )"`,
    (command) => `A=$( ${command} ) good`,
    (command) => `good \${unset:-$( ${command} )}`,
    (command) => `if good; then ${command}; fi`,
    (command) => `for a in 1; do ${command}; done`,
    (command) => `case a in a) ${command};; esac`,
    (command) => `bash -c ${quote(command)}`,
    (command) => `env A=1 /bin/bash -ec ${quote(command)}`,
    (command) => `eval ${quote(command)}`,
    // These two only mention the command.
    (command) => `good ${quote(command)}`,
    (command) => `{ good # ${command.replaceAll('\n', ' ')}\n}`,
  ];
  const spellings = ['bad', '"bad" a', "b'a'd", String.raw`\bad`, 'A=1 bad', 'env bad', 'command bad', 'nice -n 1 bad'];
  const nested = fc
    .tuple(fc.constantFrom(...spellings), fc.array(fc.constantFrom(...nestings), { maxLength: 4 }))
    .map(([command, layers]) => layers.reduce((inner, layer) => layer(inner), command));

  test('a program is denied exactly when Bash would run it', async () => {
    const root = await folder({ good: '#!/bin/sh\n', bad: '#!/bin/sh\necho ran >> "$LOG"\n' });
    for (const name of ['good', 'bad']) await chmod(join(root, name), 0o755);
    const env = { PATH: `${root}:${process.env.PATH}`, LOG: join(root, 'log') };
    const [strict, lenient] = [judge({ allowed: ['good'], denied: ['bad'] }), judge({ allowed: ['good'] })];
    const outcomes = new Set();
    const property = fc.asyncProperty(nested, async (command) => {
      await writeFile(env.LOG, '');
      spawnSync('bash', ['-c', command], { cwd: root, env, stdio: 'ignore' });
      const ran = (await readFile(env.LOG, 'utf8')) !== '';
      outcomes.add(ran);
      expect(strict(command)).toBe(ran ? 'deny' : 'allow');
      expect(lenient(command)).toBe(ran ? 'ask' : 'allow');
    });
    await fc.assert(property, { seed: 8, numRuns: 250 });
    expect(outcomes.size).toBe(2);
  });

  test('no text makes the rules throw, or hides a denied command that stands before it', () => {
    const withoutRules = judge({});
    const noise = fc.string({ unit: fc.constantFrom(...'ab $(){}[]<>|&;\'"`\\\n#*=!'), maxLength: 30 });
    const property = fc.property(noise, (text) => {
      expect(withoutRules(text)).toBe('ask');
      expect(effectOf(`rm a\n${text}`)).toBe('deny');
    });
    fc.assert(property, { seed: 8, numRuns: 1_000 });
  });

  test('nesting or length without end is judged by the names in it', () => {
    expect(effectOf(`${'echo $('.repeat(3_000)}rm a${')'.repeat(3_000)}`)).toBe('deny');
    expect(['ls', 'rm a'].map((last) => effectOf('ls;'.repeat(200_000) + last))).toEqual(['ask', 'deny']);
    expect(effectOf(`${'env '.repeat(5_000)}ls`)).toBe('ask');
  });
});
