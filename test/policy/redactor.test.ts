import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Redactor } from '../../src/redaction/redactor.js';
import { anyPassword } from './arbitraries.js';

function knowing(...values: string[]) {
  const redactor = new Redactor();
  for (const value of values) redactor.add(value);
  return redactor;
}

const formEncoded = (value: string) => new URLSearchParams({ v: value }).toString().slice(2);
const ENCODINGS: Record<string, (value: string) => string> = {
  plain: (value) => value,
  component: encodeURIComponent,
  uri: encodeURI,
  form: formEncoded,
  twice: (value) => encodeURIComponent(formEncoded(value)),
  lowerCase: (value) => encodeURIComponent(value).replace(/%../g, (code) => code.toLowerCase()),
  json: (value) => JSON.stringify(value).slice(1, -1),
  jsonInJson: (value) => JSON.stringify(JSON.stringify(value).slice(1, -1)).slice(1, -1),
  jsonInAddress: (value) => encodeURIComponent(JSON.stringify(value).slice(1, -1)),
  asciiJson: (value) =>
    JSON.stringify(value)
      .slice(1, -1)
      .replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  html: (value) => value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll("'", '&#39;'),
  collapsed: (value) => value.replace(/\s+/g, ' '),
  base64: (value) => Buffer.from(value).toString('base64'),
  base64url: (value) => Buffer.from(value).toString('base64url'),
  base64InAddress: (value) => encodeURIComponent(Buffer.from(value).toString('base64')),
  hex: (value) => Buffer.from(value).toString('hex'),
};

test.each(Object.entries(ENCODINGS))('any password is hidden in its %s form', (_name, encode) => {
  fc.assert(
    fc.property(anyPassword, (value) => {
      expect(knowing(value).text(`«${encode(value)}»`)).toBe('«[redacted]»');
    }),
    { seed: 3, numRuns: 60 },
  );
});

test.each(['a', 'an', 'ann'])('a password is hidden inside the Basic credentials of %s', (user) => {
  const shown = knowing('correct-horse').text(btoa(`${user}:correct-horse`));
  expect(shown).toMatch(/^.{2,6}\[redacted\].{0,3}$/);
});

test('a card number is hidden however it is grouped', () => {
  const text = '4111111111111111, 4111-1111-1111-1111, ?n=4111+1111+1111+1111, ending in 1111';
  expect(knowing('4111 1111 1111 1111').text(text)).toBe('[redacted], [redacted], ?n=[redacted], ending in 1111');
});

test('a security code is hidden where it stands alone, and ordinary text is left', () => {
  const redactor = knowing('737', '12');
  expect(redactor.text('CVC: 737. ?cvc=737&a cvc%3D737 "737"')).toBe(
    'CVC: [redacted]. ?cvc=[redacted]&a cvc%3D[redacted] "[redacted]"',
  );
  const ordinary = 'button "Pay 737.50" [e737], order 17370, 1,737 sold, http://127.0.0.1:47371/, 12 items';
  expect(redactor.text(ordinary)).toBe(ordinary);
});

test('secrets that overlap leave no part of either', () => {
  expect(knowing('abcdef12', 'ef12ghij').text('<abcdef12ghij>')).toBe('<[redacted]>');
});

test('a value that was cut short is still hidden', () => {
  expect(knowing('correct-horse-battery').text('"correct-hors…" is correct')).toBe('"[redacted]…" is correct');
});

test.each(['plain', 'component', 'form', 'json', 'html', 'collapsed'])(
  'any password is hidden wherever its %s form is cut',
  (name) => {
    fc.assert(
      fc.property(anyPassword, fc.nat(), (value, at) => {
        const encoded = ENCODINGS[name](value);
        const cut = 4 + (at % (encoded.length - 7));
        expect(knowing(value).text(`«${encoded.slice(0, cut)}…»`)).toBe('«[redacted]…»');
        expect(knowing(value).text(`«…${encoded.slice(cut)}»`)).not.toContain('Yaks');
      }),
      { seed: 3, numRuns: 100 },
    );
  },
);

test.each([
  'correct-ho\n    rse-7',
  '| corr | ect- | horse-7',
  'cor\u00adrect-\u200bhorse-7',
  'c o r r e c t - h o r s e - 7',
  'CORRECT-HORSE-7',
])('a password is hidden when it is laid out as %j', (text) => {
  expect(knowing('correct-horse-7').text(text).replace('| ', '')).toBe('[redacted]');
});

test('a password that is a plain word or number does not take its look-alikes with it', () => {
  const ordinary = 'textbox "Password" [e1]\n| 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 |';
  expect(knowing('password', '12345678').text(ordinary)).toBe(ordinary);
});

test('a key is hidden when it comes a line at a time', () => {
  const lines = ['MIIBVgIBADANBgkqhkiG9w0BAQEFAASC', 'AUAwggE8AgEAAkEAq7BFUpkGp3+LQmlQ'];
  const redactor = knowing(lines.join('\r\n'));
  expect(lines.map((line) => redactor.text(line))).toEqual(['[redacted]', '[redacted]']);
});

test('typing and deleting hide what the field held, not the words on the way', () => {
  const redactor = new Redactor();
  const steps = (value: string) => [...value].map((_, index) => value.slice(0, index + 1));
  for (const value of [...steps('order-66!'), ...steps('order-66!').reverse(), '', ...steps('the-second')]) {
    redactor.track('field', value);
  }
  expect(redactor.text('the order: order-66! the-second')).toBe('the order: [redacted] [redacted]');
});

test('a corrected password stays hidden after the form is cleared', () => {
  const redactor = new Redactor();
  for (const value of ['hunter22x', 'hunter22', '']) redactor.track('field', value);
  expect(redactor.text('?password=hunter22')).toBe('?password=[redacted]');
});

test('values built to make a pattern backtrack, and very long ones, are handled', () => {
  const long = 'k3y/+'.repeat(20_000);
  const redactor = knowing(`${'\\'.repeat(60)}x`, `${'+ '.repeat(40)}x`, long);
  const text = `${'\\'.repeat(500)} ${'+'.repeat(500)}`;
  expect(redactor.text(`${text} (${long})`)).toBe(`${text} ([redacted])`);
});

test('data is copied with its strings, keys and long numbers redacted', () => {
  const data: Record<string, unknown> = {
    list: ['is hunter22'],
    hunter22: 4111111111111111,
    width: 737,
    at: new Date(0),
  };
  data.self = data;
  const copy = knowing('hunter22', '4111111111111111', '737').deep(data);
  expect(copy).toEqual({
    list: ['is [redacted]'],
    '[redacted]': '[redacted]',
    width: 737,
    at: new Date(0),
    self: copy,
  });
  expect(data.list).toEqual(['is hunter22']);
});
