import { BrowserSession } from 'tabwarden';

const session = await BrowserSession.launch({
  // Opening a page needs a yes. A real host shows the question to a person and waits.
  confirm: ({ message }) => {
    console.log(message);
    return { allow: true };
  },
});

const result = await session.call('open_browser_page', { url: process.argv[2] ?? 'https://example.com' });
console.log(result.text); // What a model reads: all the text, and a ref for each control.
await session.close();
