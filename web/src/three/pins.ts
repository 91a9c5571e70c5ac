// Which vertices a pin holds, and where they are in each frame.

import { Box3, Vector3 } from "three";
import { TaffetaError } from "../error.js";
import type { CheckedPin } from "./options.js";
import type { Pattern } from "./pattern.js";
import { emptySkin, rigidBind, setWeights, skinned, strongest, unskinned } from "./skin.js";
import { weightsOf, type Bind, type Skin, type Weight } from "./skin.js";

/** Not for `nearBody`, which the engine finds. */
export function select(pin: CheckedPin, number: number, pattern: Pattern): Uint32Array {
  const used = Uint32Array.from(new Set(pattern.triangles)).sort();
  const positionOf = (vertex: number) => new Vector3().fromArray(pattern.positions, 3 * vertex);
  const bounds = new Box3().setFromPoints(Array.from(used, positionOf));
  const holds = pin.vertices && listed(pin.vertices, number, pattern);
  const isThere = region(pin, bounds);
  const selected = used.filter(holds ?? ((vertex) => isThere(positionOf(vertex))));
  if (selected.length > 0) return selected;
  const [low, high] = [bounds.min, bounds.max].map((corner) =>
    corner.toArray().map((part) => Number(part.toPrecision(4))),
  );
  const span = `in the world the cloth spans [${low.join(", ")}] to [${high.join(", ")}]`;
  throw new TaffetaError("emptyPin", `pin ${number} holds no vertex; ${span}`);
}

function region({ where, box, top = 0 }: CheckedPin, bounds: Box3): (at: Vector3) => boolean {
  if (!box) return where ?? (({ y }) => y >= bounds.max.y - top);
  const inside = new Box3(new Vector3().fromArray(box.min), new Vector3().fromArray(box.max));
  return (position) => inside.containsPoint(position);
}

/** With the vertices that refining has put between them. */
function listed(list: Uint32Array, number: number, pattern: Pattern): (vertex: number) => boolean {
  const stray = list.find((vertex) => vertex >= pattern.given);
  if (stray !== undefined) {
    const message = `pin ${number} names vertex ${stray}, but there are only ${pattern.given}`;
    throw new TaffetaError("indexOutOfRange", message);
  }
  const held = new Set(list.map((vertex) => pattern.twins[vertex]));
  return (vertex) => pattern.origin(vertex).every(([from]) => held.has(pattern.twins[from]));
}

/** Pinned vertices, tied to what they follow. */
export class PinnedVertices {
  /** The bind that moves them most, if there are any. */
  readonly leader?: Bind;
  readonly #skin: Skin;
  readonly #positions: Float32Array;

  /** Where pins overlap, the first holds the vertex, as in the engine. */
  constructor(pattern: Pattern, pinned: Uint32Array, pins: CheckedPin[]) {
    const owners = new Map<number, CheckedPin>();
    pins.toReversed().forEach((pin) => pin.vertices?.forEach((vertex) => owners.set(vertex, pin)));
    const binds = [...pattern.skin.binds];
    const places = new Map(
      pins.map((pin) => [pin, pin.joint && binds.push(rigidBind(pin.joint)) - 1]),
    );
    const weights = Array.from(pinned, (vertex): Weight[] => {
      const place = places.get(owners.get(vertex)!);
      return place === undefined ? weightsOf(pattern.skin, vertex) : [[place, 1]];
    });
    this.#skin = emptySkin(binds, pinned.length);
    weights.forEach((own, at) => setWeights(this.#skin, at, own));
    const start = new Float32Array(3 * pinned.length);
    pinned.forEach((vertex, at) =>
      start.set(pattern.positions.subarray(3 * vertex, 3 * vertex + 3), 3 * at),
    );
    this.#positions = unskinned(this.#skin, start);
    this.leader = binds[strongest(weights.flat())[0]?.[0]];
  }

  /** In the world, now. */
  targets(): Float32Array {
    return skinned(this.#skin, this.#positions);
  }
}
