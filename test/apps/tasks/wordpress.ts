import assert from 'node:assert/strict';
import { wordpress } from '../apps/wordpress.js';
import { suite } from '../support/task.js';

export default suite(wordpress, [
  {
    name: 'write and publish a post',
    async run(page) {
      await page.goto('/wp-admin/post-new.php');
      await page.waitFor('Welcome to the block editor');
      await page.click('button "Close dialog"');
      await page.type('textbox "Add title"', 'New lamps');
      await page.click('button "Add default block"');
      await page.typeAtFocus('They are here.');
      await page.press('Enter');
      await page.typeAtFocus('Come & see.');
      await page.click('button "Publish"');
      await page.click(['button "Publish"', { after: 'region "Editor publish"' }]);
      await page.waitFor('is now live');
    },
    async judge({ sql }) {
      const [[content]] = await sql(
        "SELECT post_content FROM wp_posts WHERE post_title = 'New lamps' AND post_status = 'publish'",
      );
      assert.deepEqual(content.match(/<p>.*<\/p>/g), ['<p>They are here.</p>', '<p>Come &amp; see.</p>']);
    },
  },
  {
    name: 'retitle and file a post with Quick Edit',
    async run(page) {
      await page.goto('/wp-admin/edit.php');
      await page.click(/button "Quick edit “Delivery/);
      await page.fill([
        ['textbox "Title"', 'Delivery times'],
        ['checkbox "News"', 'true'],
      ]);
      await page.click('button "Update"');
    },
    async judge({ sql }) {
      const filed = await sql(`SELECT post_title FROM wp_posts JOIN wp_term_relationships ON object_id = ID
        JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id) WHERE name = 'News'`);
      assert.deepEqual(filed, [['Delivery times']]);
    },
  },
  {
    name: 'search posts and move the matches to the trash',
    async run(page) {
      await page.goto('/wp-admin/edit.php');
      await page.type(/searchbox "Search Posts/, 'sale', { submit: true });
      await page.fill([
        ['checkbox "Select All"', 'true'],
        ['combobox "Select bulk action"', 'Move to Trash'],
      ]);
      await page.click('button "Apply"');
    },
    async judge({ sql }) {
      const trashed = await sql("SELECT post_title FROM wp_posts WHERE post_status = 'trash' ORDER BY ID");
      assert.deepEqual(trashed.flat(), ['Spring sale', 'Summer sale']);
    },
  },
  {
    name: 'answer one comment and mark another as spam',
    async run(page) {
      await page.goto('/wp-admin/edit-comments.php');
      await page.click(['button "Reply to this comment"', { after: 'Oslo' }]);
      await page.type('textbox "Comment"', 'Yes.\nIt takes a week.');
      await page.click('button "Approve and Reply"');
      await page.click([/\w+ "Mark this comment as spam"/, { after: 'Cheap pills' }]);
    },
    async judge({ sql }) {
      assert.deepEqual(
        await sql('SELECT comment_content, comment_approved FROM wp_comments WHERE comment_ID > 1 ORDER BY comment_ID'),
        [
          ['Do you ship to Oslo?', '1'],
          ['Cheap pills here', 'spam'],
          ['Yes.\nIt takes a week.', '1'],
        ],
      );
    },
  },
  {
    name: 'change the settings of the site',
    async run(page) {
      await page.goto('/wp-admin/');
      await page.click('link "Settings"');
      await page.fill([
        ['textbox "Tagline"', 'Light for less'],
        ['combobox "Timezone"', 'Oslo'],
        ['combobox "Week Starts On"', 'Sunday'],
      ]);
      await page.click('button "Save Changes"');
    },
    async judge({ sql }) {
      const values = await sql(`SELECT option_value FROM wp_options
        WHERE option_name IN ('blogdescription', 'start_of_week', 'timezone_string') ORDER BY option_name`);
      assert.deepEqual(values.flat(), ['Light for less', '0', 'Europe/Oslo']);
    },
  },
  {
    name: 'upload a file to the media library',
    async run(page) {
      await page.goto('/wp-admin/media-new.php');
      await page.click('button "Select Files"');
      await page.answer({ selectFiles: ['catalogue.txt'] });
    },
    async judge({ sql }) {
      assert.deepEqual(await sql("SELECT post_title FROM wp_posts WHERE post_type = 'attachment'"), [['catalogue']]);
    },
  },
  {
    name: 'add an editor with a secret password',
    async run(page) {
      await page.goto('/wp-admin/user-new.php');
      await page.fill([
        [/textbox "Username/, 'bob'],
        [/textbox "Email/, 'bob@example.test'],
        [/textbox "Password/, { secret: 'PASSWORD' }],
        [/checkbox "Send/, 'false'],
        ['combobox "Role"', 'Editor'],
      ]);
      await page.click('button "Add New User"');
    },
    async judge({ sql, canSignIn }) {
      const [[roles]] = await sql(
        "SELECT meta_value FROM wp_usermeta WHERE user_id = 2 AND meta_key = 'wp_capabilities'",
      );
      assert.match(roles, /"editor"/);
      assert.ok(await canSignIn('bob'));
    },
  },
]);
