/** Channels from 0 to 255, already multiplied by the alpha, which is from 0 to 1. */
export type Color = readonly [red: number, green: number, blue: number, alpha: number];

export const CLEAR: Color = [0, 0, 0, 0];
const RGB = /^rgba?\(([\d.]+), ([\d.]+), ([\d.]+)(?:, ([\d.]+))?\)$/;
const COLOR_FUNCTION = /\b(?:rgba?|(?:ok)?l(?:ab|ch)|color)\([^()]*\)/g;
const MAX_REMEMBERED = 1000;

const parsed = new Map<string, Color>();

/** A computed colour, in any colour space. */
export function parseColor(text: string): Color {
  let color = parsed.get(text);
  if (!color) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = channelsOf(text);
    color = fade([red, green, blue, 1], alpha);
    if (parsed.size >= MAX_REMEMBERED) parsed.clear();
    parsed.set(text, color);
  }
  return color;
}

/** The colours in a computed gradient or shadow. */
export function colorsIn(text: string): Color[] {
  return (text.match(COLOR_FUNCTION) ?? []).map(parseColor);
}

function channelsOf(text: string): number[] {
  const match = RGB.exec(text);
  if (match) return match.slice(1).map((channel) => Number(channel ?? 1));
  // The browser converts any other space for us when it draws.
  const context = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!context) return [0, 0, 0, 0];
  context.fillStyle = text;
  context.fillRect(0, 0, 1, 1);
  return [...context.getImageData(0, 0, 1, 1).data].map((channel, at) => (at === 3 ? channel / 255 : channel));
}

export function fade([red, green, blue, alpha]: Color, opacity: number): Color {
  return [red * opacity, green * opacity, blue * opacity, alpha * opacity];
}

export function over(top: Color, bottom: Color): Color {
  const rest = 1 - top[3];
  return [top[0] + bottom[0] * rest, top[1] + bottom[1] * rest, top[2] + bottom[2] * rest, top[3] + bottom[3] * rest];
}

/** As WCAG 2 defines it, from 1 to 21. Both colours are opaque. */
export function contrastRatio(a: Color, b: Color): number {
  const [first, second] = [luminance(a) + 0.05, luminance(b) + 0.05];
  return Math.max(first, second) / Math.min(first, second);
}

function luminance([red, green, blue]: Color): number {
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

function linear(channel: number): number {
  const share = channel / 255;
  return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
}

export function toHex(color: Color): string {
  const digits = color.slice(0, 3).map((channel) => Math.round(channel).toString(16).padStart(2, '0'));
  return `#${digits.join('')}`;
}
