import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { BrowserSession } from 'tabwarden';

// A small project to work on.
const root = mkdtempSync(`${tmpdir()}/shop-`);
const html = `<h1>Desk lamp</h1><button onclick="this.after('Order 1042 is placed.')">Order</button>`;
writeFileSync(`${root}/index.html`, html);

const session = await BrowserSession.launch({ workspace: { root } });

// Each tool is a typed method. `text` is what a model reads: all the text, and a ref for each control.
const { pageId, text } = await session.openLocalPreview({ path: 'index.html' });
console.log(text);

// A model calls the same tools by name. An action waits for its effects, and reports them.
const result = await session.call('click_element', { pageId, ref: 'e1' });
console.log(result.text);

await session.close();
