import { fromDebian, PASSWORD, USER } from '../support/apps.mjs';

const ADMIN = 'django/contrib/admin';
const [PAGE, SCRIPT, STYLE] = ['templates/admin', 'static/admin/js', 'static/admin/css'].map((at) => `${ADMIN}/${at}`);
const USERS = 'django/contrib/auth/admin.py';
const SEED = `from django.contrib.auth.models import *
User.objects.create_superuser('${USER}', 'ann@example.test', '${PASSWORD}')
for name in ['bob', 'cyd', 'dee']: User.objects.create(username=name, email=name + '@example.test', last_name='Lamp' + name)
Group.objects.create(name='Buyers')`;

/** Django's admin site, with Django's own source in the project. Writes are really sent, after a reset. */
export const django = {
  name: 'django',
  async create({ run, write }) {
    await fromDebian('python3-django');
    await run('cp', '--recursive', '--dereference', '/usr/lib/python3/dist-packages/django', '.');
    await run('/usr/bin/python3', '-m', 'venv', '--without-pip', '--system-site-packages', '.venv');
    await run('.venv/bin/python', '-m', 'django', 'startproject', 'shop', '.');
    await run('.venv/bin/python', 'manage.py', 'migrate');
    await run('.venv/bin/python', 'manage.py', 'shell', '-c', SEED);
    await run('cp', 'db.sqlite3', 'seed.sqlite3');
    await write('.gitignore', '.venv\n__pycache__\ndb.sqlite3*\n');
    return { verify: { reset: 'cp seed.sqlite3 db.sqlite3', maxRoutes: 6 } };
  },

  async record(page, save) {
    await page.goto('/admin/');
    const signIn = [
      [/textbox "Username/, USER],
      [/textbox "Password/, { secret: 'PASSWORD' }],
    ];
    await page.fill(signIn, { submit: true });
    await page.click('link "Users"');
    await page.type(/textbox "Search/, 'cy', { submit: true });
    await page.click(['checkbox', { row: 'cyd' }]);
    await page.click('link "cyd"');
    await page.fill([[/textbox "First name/, 'Cyd']]);
    await page.click('button "Save"');
    await page.click(/button "Toggle navigation/);
    await page.goto('/admin/auth/group/add/');
    await page.type(/textbox "Name/, 'Editors');
    await page.click('link "Choose all"');
    await page.click('button "Save"');
    await save('users-and-groups');
  },

  // biome-ignore format: one a line
  mistakes: [
    ['server crash', `${ADMIN}/views/main.py`, 'result_count = paginator.count', 'result_count = paginator.total'],
    ['server crash', `${PAGE}/change_form.html`, '{% load i18n admin_urls static admin_modify %}', '{% load i18n admin_urls static %}'],
    ['server crash', `${ADMIN}/options.py`, 'obj.save()', 'obj.store()'],
    ['write not stored', `${ADMIN}/options.py`, 'obj.save()', 'obj.pk or obj.save()'],
    ['wrong filter', `${ADMIN}/options.py`, 'reduce(operator.or_, or_queries)', 'reduce(operator.and_, or_queries)'],
    ['wrong order', USERS, "ordering = ('username',)", "ordering = ('-username',)"],
    ['missing content', USERS, "('username', 'email', 'first_name', 'last_name', 'is_staff')", "('username', 'first_name', 'last_name', 'is_staff')"],
    ['wrong redirect', `${ADMIN}/options.py`, "post_url = reverse('admin:%s_%s_changelist' %\n                               (opts.app_label, opts.model_name),", "post_url = reverse('admin:index',"],
    ['wrong number', `${PAGE}/pagination.html`, '{{ cl.result_count }} {% if', '{{ cl.result_count|add:1 }} {% if'],
    ['wrong number', `${SCRIPT}/actions.js`, 'sel: sel,', 'sel: sel + 1,'],
    ['inverted condition', `${PAGE}/pagination.html`, 'cl.result_count == 1', 'cl.result_count != 1'],
    ['inverted condition', `${PAGE}/base.html`, '{% if user.has_usable_password %}', '{% if not user.has_usable_password %}'],
    ['missing message', `${PAGE}/base.html`, '{% if messages %}', '{% if message %}'],
    ['wrong field in a request', `${PAGE}/search_form.html`, 'name="{{ search_var }}"', 'name="search"'],
    ['wrong field in a request', `${PAGE}/submit_line.html`, 'class="default" name="_save"', 'class="default" name="_continue"'],
    ['missing field in a request', `${PAGE}/change_form.html`, '{% csrf_token %}', ''],
    ['missing field in a request', `${SCRIPT}/SelectFilter2.js`, "SelectBox.select_all(field_id + '_to');", ''],
    ['wrong method', `${PAGE}/search_form.html`, 'method="get"', 'method="post"'],
    ['dead control', `${SCRIPT}/nav_sidebar.js`, "addEventListener('click'", "addEventListener('clck'"],
    ['dead control', `${PAGE}/submit_line.html`, '<input type="submit" value="{% translate \'Save\' %}"', '<input type="button" value="{% translate \'Save\' %}"'],
    ['script crash', `${SCRIPT}/actions.js`, 'counter.dataset.actionsIcnt', 'counter.data.actionsIcnt'],
    ['wrong storage', `${SCRIPT}/nav_sidebar.js`, "setItem('django.admin.navSidebarIsOpen'", "setItem('django.admin.navSideBarIsOpen'"],
    ['broken link', `${PAGE}/app_list.html`, 'href="{{ model.add_url }}"', 'href="{{ model.add_url }}new/"'],
    ['broken link', `${PAGE}/filter.html`, '{{ choice.query_string|iriencode }}', '{{ choice.querystring|iriencode }}'],
    ['missing asset', `${PAGE}/search_form.html`, 'admin/img/search.svg', 'admin/images/search.svg'],
    ['wrong title', `${PAGE}/base_site.html`, '{{ title }} | ', '{{ titel }} | '],
    ['lost label', `${PAGE}/login.html`, '{{ form.username.label_tag }}', '<span>Username:</span>'],
    ['lost input', `${PAGE}/search_form.html`, 'value="{{ cl.query }}"', 'value="{{ cl.q }}"'],
    ['broken on a phone', `${PAGE}/base.html`, 'admin/css/responsive.css', 'admin/css/fonts.css'],
    ['unreadable text', `${STYLE}/base.css`, '    color: var(--button-fg);\n    cursor: pointer;', '    color: var(--button-bg);\n    cursor: pointer;'],
  ],

  // biome-ignore format: one a line
  harmless: [
    [`${PAGE}/base.html`, '<!-- Container -->', '<!-- The frame of each page -->'],
    [`${PAGE}/pagination.html`, '<p class="paginator">', '<p class="paginator" data-testid="pages">'],
    [`${PAGE}/filter.html`, '<ul>', '<ul class="choices">'],
    [`${SCRIPT}/actions.js`, 'const allToggle = document.getElementById(options.allToggleId);', "const allToggle = document.querySelector('#' + options.allToggleId);"],
    [`${SCRIPT}/nav_sidebar.js`, 'toggleNavSidebar !== null', 'toggleNavSidebar'],
    [`${STYLE}/base.css`, 'padding: 10px 40px;', 'padding: 10px 40px 10px 40px;'],
    [USERS, "ordering = ('username',)", "ordering = ['username']"],
    [`${ADMIN}/views/main.py`, 'result_count = paginator.count', 'total = paginator.count\n        result_count = total'],
  ],
};
