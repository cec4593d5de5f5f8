// The part of the demo in which an edit breaks the layout on a phone, is reported, and is fixed.
const [GOOD, BAD] = ['  align-items: end;', '  align-items: end;\n  min-width: 26rem;'];

export async function breakAndFixLayout({ call, mustShow }, pageId) {
  await call('navigate_page', { pageId, device: 'phone' });
  await call('edit_file', { path: 'style.css', oldText: GOOD, newText: BAD });
  mustShow(await call('read_page', { pageId }), 'new problem: the page is');

  await call('edit_file', { path: 'style.css', oldText: BAD, newText: GOOD });
  mustShow(await call('read_page', { pageId }), 'problem gone: the page is');
  await call('check_page', { pageId, devices: ['phone', 'desktop'] });
}
