import { createHash } from 'node:crypto';
import { fromDebian, PASSWORD, USER } from '../support/apps.mjs';

const [LIST, FORM, PAGING, HEADER, CLOUD] = ['linklist', 'editlink', 'linklist.paging', 'page.header', 'tag.cloud'].map(
  (name) => `tpl/default/${name}.html`,
);
const [SCRIPT, STYLE] = ['js/shaarli.min.js', 'css/shaarli.min.css'].map((path) => `tpl/default/${path}`);
const CONTROLLER = 'application/front/controller/visitor/BookmarkListController.php';
/** Debian's copy names its folders in full. */
const MOVE = (root) =>
  `grep -rlE '/(usr/share|var/lib|var/cache)/shaarli' --include='*.php' . | xargs sed -i -E 's#/var/cache/shaarli#${root}/data#; s#/(usr/share|var/lib)/shaarli#${root}#'`;

/** A bookmark manager in PHP. Writes are answered from the recording. Its icon font is missing, so each page has failing requests. */
export const shaarli = {
  name: 'shaarli',
  async create({ root, run, write }) {
    await fromDebian('shaarli', 'php-cli');
    await run('sh', '-c', `cp -RL /usr/share/shaarli/. . ; ${MOVE(root)}; mkdir -p data/tmp data/cache data/pagecache`);
    const settings = {
      credentials: {
        login: USER,
        salt: 'salt',
        hash: createHash('sha1').update(`${PASSWORD}${USER}salt`).digest('hex'),
      },
      general: { title: 'Links', timezone: 'UTC', retrieve_description: false, enable_async_metadata: false },
      updates: { check_updates: false },
      thumbnails: { mode: 'none' },
    };
    await write('data/config.json.php', `<?php /*\n${JSON.stringify(settings)}\n*/ ?>`);
    await write('.gitignore', 'data\n');
    return { verify: { maxRoutes: 6 } };
  },

  async record(page, save) {
    await page.goto('/login');
    const signIn = [
      [/textbox "Username/, USER],
      [/textbox "Password/, { secret: 'PASSWORD' }],
    ];
    await page.fill(signIn, { submit: true });
    await page.click(/link "Tag cloud/);
    await page.click('link "shaarli"');
    await page.click([/link "Fold"/, { nth: 0 }]);
    await page.type([/textbox "Search text/, { nth: -1 }], 'database', { submit: true });
    await page.click([/link "Edit"/, { nth: 0 }]);
    await page.click(/button "Apply Changes/);
    await save('find-and-edit');
  },

  // biome-ignore format: one a line
  mistakes: [
    ['server crash', CONTROLLER, '$formatter->format($linksToDisplay', '$formatter->render($linksToDisplay'],
    ['syntax error', CONTROLLER, '$save = false;', '$save = false'],
    ['off by one', CONTROLLER, '$i = ($page - 1) * $linksPerPage;', '$i = ($page - 1) * $linksPerPage + 1;'],
    ['wrong number', CONTROLLER, "'result_count' => count($linksToDisplay)", "'result_count' => $pageCount + 6"],
    ['wrong filter', CONTROLLER, "'searchterm' => $searchTerm,", "'searchterms' => $searchTerm,"],
    ['wrong title', CONTROLLER, "$data['pagetitle'] = t('Search: ');", "$data['pagetitle'] = t('Tags: ');"],
    ['lost input', CONTROLLER, "'search_term' => escape($searchTerm)", "'searchterm' => escape($searchTerm)"],
    ['broken route', 'index.php', "get('/daily',", "get('/day',"],
    ['inverted condition', LIST, '{if="$value.private"}', '{if="!$value.private"}'],
    ['missing content', LIST, '{$value.description}', '{$value.descripton}'],
    ['swapped values', CLOUD, '{$value.count}', '{$value.size}'],
    ['broken link', LIST, '/shaare/{$value.shorturl}"', '/shaare/{$value.id}"'],
    ['broken link', HEADER, '/admin/tools"', '/admin/tool"'],
    ['broken link', PAGING, 'links-per-page?nb=50', 'links-per-page?n=50'],
    ['missing asset', LIST, 'js/thumbnails.min.js', 'js/thumbnail.min.js'],
    ['wrong field in a request', FORM, 'name="lf_title"', 'name="title"'],
    ['missing field in a request', FORM, '<input type="hidden" name="lf_id" value="{$link.id}">', ''],
    ['missing field in a request', FORM, '<input type="hidden" name="token" value="{$token}">', ''],
    ['wrong address of a request', FORM, 'action="{$base_path}/admin/shaare"', 'action="{$base_path}/admin/shaares"'],
    ['wrong method', FORM, '<form method="post"', '<form method="get"'],
    ['lost label', FORM, '<label for="lf_url">', '<label for="url">'],
    ['dead control', SCRIPT, 'getElementsByClassName("fold-button")', 'getElementsByClassName("fold-btn")'],
    ['script crash', SCRIPT, 'getElementById("menu-toggle")', 'getElementByID("menu-toggle")'],
    ['broken on a phone', 'tpl/default/includes.html', 'name="viewport"', 'name="view-port"'],
    ['wrong style', STYLE, '.linklist-item {', '.linklist-items {'],
  ],

  // biome-ignore format: one a line
  harmless: [
    [CONTROLLER, '// Start index.', '// Where this page begins.'],
    [CONTROLLER, '$page = $page < 1 ? 1 : $page;', '$page = max($page, 1);'],
    [CONTROLLER, '$keys[] = $key;', 'array_push($keys, $key);'],
    [LIST, '<div id="linklist">', '<div id="linklist" data-testid="links">'],
    [FORM, 'name="save_edit" class=""', 'name="save_edit"'],
    [STYLE, '.linklist-item {', '.unused { color: red } .linklist-item {'],
  ],
};
