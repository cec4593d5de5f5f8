import assert from 'node:assert/strict';
import { django } from '../apps/django.js';
import { suite } from '../support/task.js';

export default suite(django, [
  {
    name: 'add a group with permissions from a filtered list',
    async run(page) {
      await page.goto('/admin/auth/group/add/');
      await page.type(/textbox "Name/, 'Clerks');
      await page.type([/textbox( "Filter")?/, { after: 'Available permissions', nth: 0 }], 'view');
      await page.type([/listbox/, { nth: 0 }], 'auth | user | Can view user, auth | group | Can view group');
      await page.click(/link "Choose"/);
      await page.click('button "Save"');
    },
    async judge({ evaluate }) {
      const names = await evaluate("sorted(p.codename for p in Group.objects.get(name='Clerks').permissions.all())");
      assert.equal(names, "['view_group', 'view_user']");
    },
  },
  {
    name: 'change a user, and delete another by an action',
    async run(page) {
      await page.goto('/admin/auth/user/');
      await page.click([/checkbox/, { row: 'dee' }]);
      await page.type(/combobox "Action/, 'Delete selected users');
      await page.click('button "Go"');
      await page.click(/button "Yes/);
      await page.click('link "bob"');
      await page.fill(
        [
          [/textbox "First name/, 'Bob'],
          [/checkbox "Staff status/, 'true'],
          [/textbox "Date joined/, '2024-03-01'],
        ],
        { submit: true },
      );
    },
    async judge({ evaluate }) {
      const users =
        "[(u.username, u.first_name, u.is_staff, str(u.date_joined.date())) for u in User.objects.filter(username__in=['bob', 'dee'])]";
      assert.equal(await evaluate(users), "[('bob', 'Bob', True, '2024-03-01')]");
    },
  },
]);
