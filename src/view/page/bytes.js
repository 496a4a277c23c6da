// Reads what `src/view/bytes.rs` writes.

/** @typedef {{ x: number, y: number, layer: number }} Pos */

/**
 * @param {Pos} a
 * @param {Pos} b
 */
export function isSamePos(a, b) {
  return a.x === b.x && a.y === b.y && a.layer === b.layer;
}

const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });

export class Bytes {
  /**
   * @param {Uint8Array} data
   * @param {number} at
   */
  constructor(data, at = 0) {
    this.data = data;
    this.at = at;
  }

  get isDone() {
    return this.at >= this.data.length;
  }

  byte() {
    return this.data[this.at++];
  }

  /** A number below 2^53. */
  number() {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.data[this.at++];
      value += (byte & 127) * weight;
      if (!(byte & 128)) return value;
    }
  }

  /** A number of up to 64 bits. */
  big() {
    let value = 0n;
    for (let shift = 0n; ; shift += 7n) {
      const byte = this.byte();
      value |= BigInt(byte & 127) << shift;
      if (!(byte & 128)) return value;
    }
  }

  /** @param {number} length */
  take(length) {
    this.at += length;
    return this.data.subarray(this.at - length, this.at);
  }

  text() {
    return UTF8.decode(this.take(this.number()));
  }

  /** @returns {Pos} */
  pos() {
    return { x: this.number(), y: this.number(), layer: this.byte() };
  }

  /**
   * A count, and that many items.
   * @template T
   * @param {() => T} item
   */
  many(item) {
    const items = [];
    for (let count = this.number(); count > 0; count--) items.push(item());
    return items;
  }

  /** Ascending numbers, stored as differences. */
  ascending() {
    let last = 0;
    return this.many(() => (last += this.number()));
  }
}

/**
 * Undoes base64 and zlib.
 * @param {string} text
 */
export async function unpack(text) {
  const binary = atob(text);
  const packed = new Uint8Array(binary.length);
  for (let index = 0; index < packed.length; index++) packed[index] = binary.charCodeAt(index);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
