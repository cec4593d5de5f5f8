import type { ToolImage } from './result.js';

/** A PNG or JPEG as a result carries it, with the size that its header states; `undefined` for anything else. */
export function readImage(bytes: Buffer): ToolImage | undefined {
  const image = (mediaType: string, width: number, height: number): ToolImage => {
    return { data: bytes.toString('base64'), mediaType, width, height };
  };
  if (bytes.length < 24) return undefined;
  if (bytes.toString('latin1', 0, 4) === '\x89PNG') {
    return image('image/png', bytes.readUInt32BE(16), bytes.readUInt32BE(20));
  }
  if (bytes.readUInt16BE() !== 0xffd8) return undefined;
  for (let at = 2; at + 9 <= bytes.length; at += 2 + bytes.readUInt16BE(at + 2)) {
    const startsFrame = [0xffc0, 0xffc1, 0xffc2].includes(bytes.readUInt16BE(at));
    if (startsFrame) return image('image/jpeg', bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5));
  }
  return undefined;
}
