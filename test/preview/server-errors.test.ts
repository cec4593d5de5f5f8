import { expect, test } from 'vitest';
import { condense, errorSpotter } from '../../src/preview/dev/server-errors.js';

const inLibrary =
  '  File "/shop/.venv/lib/python3.12/site-packages/flask/app.py", line 9, in run\n    go()\n    ^^^^\n';

test.each([
  [
    'Python',
    `Traceback (most recent call last):\n${inLibrary.repeat(40)}  File "/shop/app.py", line 7, in home\n    total()\n  File "/shop/money.py", line 2, in total\n    1 / 0\nshop.Declined: no funds`,
    'shop.Declined: no funds\n  at total (money.py:2)\n  at home (app.py:7)\n  … 40 frames in libraries',
  ],
  [
    'a group of Python',
    `  + Exception Group Traceback (most recent call last):\n  |   File "/shop/app.py", line 7, in home\n  |     total()\n  | ExceptionGroup: two (2 sub-exceptions)`,
    'ExceptionGroup: two (2 sub-exceptions)\n  at home (app.py:7)',
  ],
  [
    'Node',
    'TypeError: no\n    at file:///shop/api.js:4:9\n    at next (/shop/node_modules/router/index.js:1:2)\n    at run (node:internal/x:1:2)',
    'TypeError: no\n    at api.js:4:9\n  … 2 frames in libraries',
  ],
  [
    'PHP',
    'PHP Fatal error:  Uncaught Exception: no in /shop/a.php:3\n#0 /shop/vendor/x/y.php(3): f()\n#1 /shop/index.php(9): g()',
    'PHP Fatal error:  Uncaught Exception: no in a.php:3\n  … 1 frame in libraries\n#1 index.php(9): g()',
  ],
  [
    'Ruby',
    "ActiveRecord::RecordNotFound (no):\napp/models/a.rb:3:in `find'\nactionpack (7.1.0) lib/a.rb:6:in 'call'",
    "ActiveRecord::RecordNotFound (no):\napp/models/a.rb:3:in `find'\n  … 1 frame in libraries",
  ],
])("an exception of %s is noticed, and keeps the project's frames", (_name, log, expected) => {
  for (const prefix of ['', '[0] ', 'apps/api dev: ', 'api:dev: ', '12:00:01 web.1  | ']) {
    const lines = log.split('\n').map((line) => prefix + line);
    expect(errorSpotter()(lines[0]), prefix).toBe(true);
    expect(condense(lines, '/shop').join('\n'), prefix).toBe(expected);
  }
});
