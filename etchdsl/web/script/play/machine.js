// Run a compiled program. Its memories lie one after another in that of the WebAssembly.

export const NOTHING = -(2 ** 31);
export const FAULTED = -(2n ** 63n);
export const Status = { ASKING: 1 };
export const Channel = { VIEWING: 4 | 32, TELLING: 1 | 2 | 4 | 32, LINES: 16 };

const MOST_ARGUMENTS = 8;

/** The machine's hash. @param {bigint} a @param {bigint} b */
export function mix(a, b) {
  let z = BigInt.asUintN(64, a + (b + 1n) * 0x9e3779b97f4a7c15n);
  z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
  z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
  return (z ^ (z >> 31n)) >> 2n;
}

/** @param {string} base64 */
export const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/** @param {string} numbers */
export const cellsOf = (numbers) => BigInt64Array.from(numbers.split(" "), BigInt);

/** @param {Cells} a @param {Cells} b */
export function areEqual(a, b, start = 0, size = a.length) {
  const [x, y] = [a, b].map((cells) => new Int32Array(cells.buffer, cells.byteOffset + start * 8, size * 2));
  for (let at = 0; at < x.length; at++) if (x[at] !== y[at]) return false;
  return true;
}

export class Machine {
  /** @param {Pack} pack @param {Module} module */
  static async of(pack, module) {
    const machine = new Machine(pack, module);
    const env = { __linear_memory: machine.memory, tell: () => machine.tell() };
    const { instance } = await WebAssembly.instantiate(bytesOf(module.code), { env });
    machine.entries = new Map(module.entries.map((name, at) => [name, /** @type {Function} */ (instance.exports[at])]));
    return machine;
  }

  /** @param {Pack} pack @param {Module} module */
  constructor(pack, module) {
    const figures = cellsOf(module.figures);
    const sizes = [module.stateCells, module.scratchCells, figures.length, module.noteCells, MOST_ARGUMENTS];
    let end = 8; // the address 0 is no pointer
    this.pointers = sizes.map((size) => {
      end += size * 8;
      return end - size * 8;
    });
    this.memory = new WebAssembly.Memory({ initial: Math.ceil(end / 65536) });
    const parts = sizes.map((size, at) => new BigInt64Array(this.memory.buffer, this.pointers[at], size));
    this.state = parts[0];
    this.scratch = parts[1];
    parts[2].set(figures);
    this.notes = parts[3];
    this.words = parts[4];
    this.halves = new Int32Array(this.memory.buffer, this.pointers[3], module.noteCells * 2);
    this.at = pack.at;
    this.fuel = BigInt(pack.limits.steps);
    /** @type {Map<string, Function>} */
    this.entries = new Map();
    /** @type {Listener | undefined} */
    this.listener = undefined;
    /** Whoever put the present position in, if it may count on finding it there. @type {object | null} */
    this.holder = null;
  }

  /** @param {Cells} cells @param {object | null} holder */
  load(cells, holder = null) {
    this.state.set(cells);
    this.holder = holder;
  }

  /** Clear the cells that steer play. @param {number} channels */
  ready(channels) {
    this.scratch.fill(0n, 0, this.at.MENU);
    this.scratch[this.at.CHANNELS] = BigInt(channels);
    this.scratch[this.at.FUEL] = this.fuel;
    return this;
  }

  /**
   * A listener may look at `state`, and may throw, but makes no call.
   * @param {string} name @param {(number | bigint)[]} words @param {Listener} [listener] @returns {bigint}
   */
  call(name, words, listener) {
    for (let at = 0; at < words.length; at++) this.words[at] = BigInt(words[at]);
    this.notes[1] = 0n;
    this.listener = listener;
    return /** @type {Function} */ (this.entries.get(name))(...this.pointers);
  }

  /** The buffer holds one note: its site, its number of words, and the words. */
  tell() {
    const halves = this.halves;
    const words = [];
    for (let at = 8; at < 8 + 2 * halves[6]; at += 2) words.push(halves[at + 1] * 2 ** 32 + (halves[at] >>> 0));
    this.listener?.(halves[4], words, this.notes[4]);
  }

  /** @param {string} name of a scratch cell */
  flag(name) {
    return Number(BigInt.asIntN(32, this.scratch[this.at[name]]));
  }

  menu() {
    return [...new Set(this.scratch.subarray(this.at.MENU, this.at.MENU + this.flag("MENU_SIZE")))];
  }
}
