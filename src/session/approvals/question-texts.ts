import type { Localized } from '../../common/result.js';
import { parseUrl } from '../../common/url.js';

/** A call that needs approval under the policy. */
export interface CallToPermit {
  tool: string;
  url?: string;
  code?: string;
  command?: string;
  path?: string;
  args?: Record<string, unknown>;
}

/** Shows the characters that could hide or reorder part of what the person approves. */
export function visible(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}

/** `https://bank.example@evil.example` is shown as the place it leads to. */
function destination(url: string): string {
  const parsed = parseUrl(url);
  return parsed ? Object.assign(parsed, { username: '', password: '' }).href : visible(url);
}

export function questionTexts({ tool, url, command, path }: CallToPermit): { title: Localized; message: Localized } {
  const address = destination(url ?? '');
  if (tool === 'open_browser_page') {
    return {
      title: { en: 'Open Browser Page?', ru: 'Открыть страницу в браузере?' },
      message: {
        en: `The agent wants to open ${address} in the browser.`,
        ru: `Агент хочет открыть ${address} в браузере.`,
      },
    };
  }
  if (tool === 'navigate_page') {
    return {
      title: { en: 'Navigate Browser?', ru: 'Перейти по адресу?' },
      message: {
        en: `The agent wants to go to ${address} in the browser.`,
        ru: `Агент хочет перейти на ${address} в браузере.`,
      },
    };
  }
  if (tool === 'run_playwright_code') {
    return {
      title: { en: 'Run Playwright Code?', ru: 'Выполнить код Playwright?' },
      message: {
        en: `The agent wants to run code on the page${address && ` ${address}`}`,
        ru: `Агент хочет выполнить код на странице${address && ` ${address}`}`,
      },
    };
  }
  if (command !== undefined) {
    return {
      title: { en: 'Run Command?', ru: 'Выполнить команду?' },
      message: {
        en: `The agent wants to run: ${visible(command)}`,
        ru: `Агент хочет выполнить: ${visible(command)}`,
      },
    };
  }
  const subject = path === undefined ? address : visible(path);
  return {
    title: { en: `Run ${tool}?`, ru: `Запустить ${tool}?` },
    message: {
      en: `The agent wants to use ${tool}${subject && ` on ${subject}`}.`,
      ru: `Агент хочет использовать ${tool}${subject && ` для ${subject}`}.`,
    },
  };
}
