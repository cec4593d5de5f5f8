import { defineTool, type ToolDefinition } from 'tabwarden';
import { z } from 'zod';
import { type Endpoint, fetchJson } from './endpoint.js';

const answer = z.object({
  results: z.array(z.object({ title: z.string(), url: z.string(), content: z.string().default('') })),
});

/** Searches through `GET <url>?q=…&format=json`. */
export function webSearch(endpoint: Endpoint): ToolDefinition {
  return defineTool({
    name: 'web_search',
    description: 'Search the web. The query leaves this machine, so keep private details out of it.',
    input: z.object({ query: z.string().min(1), maxResults: z.int().min(1).max(20).optional() }),
    // `change` asks until the person's answer is remembered. With `read` it would never ask.
    effect: 'change',
    kind: 'search',
    touches: { outbound: ['query'] },
    label: ({ query }) => ({ en: `Search the web for ${query}`, ru: `Поиск в интернете: ${query}` }),
    async run({ query, maxResults = 5 }, context) {
      const url = new URL(endpoint.url);
      url.searchParams.set('q', query);
      url.searchParams.set('format', 'json');
      const results = (await fetchJson({ ...endpoint, url: url.href }, answer, context)).results.slice(0, maxResults);
      // Strangers wrote the results, so they go in `content`, which the model reads as data.
      const content = results.map((result) => `${result.title}\n${result.url}\n${result.content}`).join('\n\n');
      return { text: `Results: ${results.length}.`, content, data: { results } };
    },
  });
}
