import { parseColor } from '../checks/colors.js';

/** Each name holds up to this hue, in degrees. */
const HUES: [upTo: number, name: string][] = [
  [15, 'red'],
  [42, 'orange'],
  [70, 'yellow'],
  [170, 'green'],
  [255, 'blue'],
  [300, 'purple'],
  [340, 'pink'],
];
/** A colour whose channels are closer than this has no hue to speak of. */
const MIN_CHROMA = 40;

/** The plain word for a computed colour. */
export function colorName(computed: string): string {
  const [r, g, b, alpha] = parseColor(computed);
  const [red = 0, green = 0, blue = 0] = [r, g, b].map((channel) => channel + 255 * (1 - alpha));
  const most = Math.max(red, green, blue);
  if (most - Math.min(red, green, blue) < MIN_CHROMA) return most < 70 ? 'black' : most > 240 ? 'white' : 'gray';
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  return HUES.find(([upTo]) => hue < upTo)?.[1] ?? 'red';
}

export function hasHue(name: string): boolean {
  return HUES.some(([, each]) => each === name);
}
