// A host that uses each part that is loaded on first use. The test bundles it, and runs it far from any node_modules but Playwright.
import { BrowserSession, memoryStorage, parseSettings } from 'tabwarden';
import { workspaceTools } from 'tabwarden/workspace';

async function main(root: string) {
  const session = await BrowserSession.launch({
    workspace: { root },
    policy: parseSettings('{ /* a comment */ }').policy,
    storage: memoryStorage(),
    confirm: () => ({ allow: true }),
    tools: [workspaceTools()],
    limits: { actionTimeoutMs: 30_000 },
  });
  const errors: string[] = [];
  session.on('error', (error) => errors.push(`${error.name}: ${error.message}`));
  const page = { pageId: 'p1' };
  const calls: [string, object][] = [
    ['read_file', { path: 'legacy.txt' }],
    ['run_in_terminal', { command: 'echo from the shell' }],
    ['open_local_preview', { path: 'index.html' }],
    ['click_element', { ...page, selector: 'button' }],
    ['run_playwright_code', { ...page, code: "return 'from the sandbox ' + await page.title()", timeoutMs: 30_000 }],
    ['screenshot_page', page],
    ['type_in_page', { ...page, selector: 'input', text: 'changed' }],
    ['screenshot_page', { ...page, compare: true }],
    ['check_page', page],
    ['export_test', page],
  ];
  const results = [];
  for (const [tool, args] of calls) {
    const { status, code, text } = await session.call(tool, args);
    results.push({ tool, status, code, text });
  }
  await session.close();
  console.log(JSON.stringify({ results, errors }));
}

main(process.argv[2] ?? '.');
