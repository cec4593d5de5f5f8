import assert from 'node:assert/strict';
import { dokuwiki } from '../apps/dokuwiki.js';
import { suite } from '../support/task.js';

export default suite(dokuwiki, [
  {
    name: 'bold a word with the toolbar, and replace another',
    async run(page) {
      await page.goto('/doku.php?id=orchard&do=edit');
      const ref = await page.ref(/textbox.*Apples/);
      await page.call('type_in_page', { ref, select: 'ripe' });
      await page.click(/button "Bold/);
      await page.call('type_in_page', { ref, select: 'green', text: 'late' });
      await page.type(/textbox "Edit summary/, 'Pears');
      await page.click(/button "Save/);
    },
    judge({ read }) {
      assert.match(
        read('data/pages/orchard.txt'),
        /^=+ Orchard =+\n\nApples are \*\*ripe\*\*\.\n\nPears are late\.\n?$/,
      );
    },
  },
  {
    name: 'add a user, and find a page by its suggestion',
    async run(page) {
      await page.goto('/doku.php?do=admin&page=usermanager');
      const after = { after: 'Add' };
      await page.fill([
        [[/textbox "User/, after], 'bob'],
        [[/textbox "Password/, after], { secret: 'PASSWORD' }],
        [[/textbox "once again/, after], { secret: 'PASSWORD' }],
        [[/textbox "Real Name/, after], 'Bob Lee'],
        [[/textbox "Email/, after], 'bob@example.test'],
      ]);
      await page.click('button "Add"');
      await page.type(/textbox "(Search|\[F\])/, 'orch');
      await page.click(/link "orchard/i);
      return page.text;
    },
    judge({ read }, answer) {
      assert.match(read('conf/users.auth.php'), /^bob:.*:Bob Lee:bob@example.test:/m);
      assert.match(String(answer), /Apples are/);
    },
  },
]);
