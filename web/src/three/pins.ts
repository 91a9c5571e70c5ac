// Which vertices a pin or a region selects, and where pins are in each frame.

import { Box3, Vector3, type Material } from "three";
import { TaffetaError } from "../error.js";
import type { Pin } from "../keys.js";
import { selectPins, type Kind } from "../meshes.js";
import type { Body } from "./body.js";
import { refusal } from "./objects.js";
import type { CheckedPin } from "./options.js";
import { colorsOf, type Pattern } from "./pattern.js";
import { emptySkin, rigidBind, setWeights, skinned, strongest, unskinned } from "./skin.js";
import { weightsOf, type Bind, type Skin, type Weight } from "./skin.js";

/** A pin whose selectors have become a list, but for the one that needs a wearer. */
export type SelectedPin = Pick<CheckedPin, "nearBody" | "joint" | "from" | "until" | "collider"> & {
  vertices: Uint32Array;
};

export function select(pins: CheckedPin[], pattern: Pattern, kind: Kind): SelectedPin[] {
  if (pins.length === 0) return [];
  const { positions, triangles, lines } = pattern;
  const used = Uint32Array.from(new Set(lines?.flatMap((line) => [...line]) ?? triangles)).sort();
  const positionOf = (vertex: number) => new Vector3().fromArray(positions, 3 * vertex);
  const parts = pins.map(({ where, material, vertices, box, top, color, roots }, number) => {
    const name = `${kind} ${number}`;
    let left = used;
    if (vertices) left = left.filter(listed(vertices, name, pattern));
    if (material !== undefined) left = left.filter(having(material, name, pattern));
    if (where) left = left.filter((vertex) => where(positionOf(vertex)));
    if (left.length > 0) return { box, top, color, roots, vertices: left };
    const bounds = new Box3().setFromPoints(Array.from(used, positionOf));
    const [low, high] = [bounds.min, bounds.max].map((corner) =>
      corner.toArray().map((part) => Number(part.toPrecision(4))),
    );
    const span = `in the world the ${lines ? "rope" : "cloth"} spans [${low.join(", ")}] to [${high.join(", ")}]`;
    throw new TaffetaError("emptyPin", `${name} holds no vertex; ${span}`);
  });
  const colors = pins.some(({ color }) => color !== undefined) ? colorsOf(pattern) : undefined;
  const from = lines ? { points: positions, lines } : { positions, triangles, colors };
  const lists = selectPins(from, parts, kind);
  return pins.map(({ nearBody, joint, from, until, collider }, at) => ({
    nearBody,
    joint,
    from,
    until,
    collider,
    vertices: lists[at],
  }));
}

/** Whether it can take hold and let go. */
export function isAttachment({ from, until, collider }: SelectedPin): boolean {
  return [from, until, collider].some((key) => key !== undefined);
}

/** For the engine. `name` is what errors call it. */
export function enginePin(pin: SelectedPin, name: string, wearer?: Body): Pin {
  const { joint, collider, ...rest } = pin;
  const own = collider?.frameOf(joint, name);
  // The wearer may be made again, so it is not named.
  if (own && own.collider !== wearer?.obstacle) return { ...rest, ...own };
  if (wearer)
    return {
      ...rest,
      from: collider ? (rest.from ?? 0) : rest.from,
      joint: wearer.placeOf(joint, `the joint of ${name}`),
    };
  if (joint && isAttachment(pin))
    throw refusal(`${name} can let go, so its joint needs a collider too`);
  return rest;
}

/** The vertices of the faces that are drawn with a material. */
function having(
  wanted: Material | string,
  owner: string,
  { panels }: Pattern,
): (vertex: number) => boolean {
  const isWanted = (material?: Material) => material === wanted || material?.name === wanted;
  const all = panels.flatMap(({ mesh }) => mesh.material);
  if (!all.some(isWanted)) {
    const names = [...new Set(all.map(({ name }) => JSON.stringify(name)))].join(", ");
    throw refusal(`it does not have the material of ${owner}; its own are named ${names}`);
  }
  const held = new Set<number>();
  for (const { mesh, geometry, vertices } of panels) {
    const { material } = mesh;
    const corners = geometry.index?.count ?? vertices.length;
    const groups = Array.isArray(material)
      ? geometry.groups.filter(({ materialIndex = 0 }) => isWanted(material[materialIndex]))
      : [{ start: 0, count: isWanted(material) ? corners : 0 }];
    for (const { start, count } of groups) {
      for (let at = start; at < Math.min(start + count, corners); at++) {
        held.add(vertices[geometry.index?.getX(at) ?? at]);
      }
    }
  }
  return (vertex) => held.has(vertex);
}

/** With the vertices that refining has put between them. */
function listed(list: Uint32Array, owner: string, pattern: Pattern): (vertex: number) => boolean {
  const stray = list.find((vertex) => vertex >= pattern.given);
  if (stray !== undefined) {
    const message = `${owner} names vertex ${stray}, but there are only ${pattern.given}`;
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
  constructor(pattern: Pattern, pinned: Uint32Array, pins: SelectedPin[]) {
    const owners = new Map<number, SelectedPin>();
    pins = pins.filter((pin) => !isAttachment(pin));
    pins.toReversed().forEach((pin) => pin.vertices.forEach((vertex) => owners.set(vertex, pin)));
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
