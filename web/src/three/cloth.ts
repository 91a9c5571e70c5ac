import type { Mesh, Object3D } from "three";
import * as is from "../checks.js";
import type { Cloth } from "../cloth.js";
import { uncover } from "./covered.js";
import { clothMeshes, ThreeDeformable, type Recipe, type Stage } from "./deformable.js";
import { DrawnPanel, normalsOf } from "./drawn-panel.js";
import { isMesh, meshesIn, nameOf, refusal, rootBone, trianglesOf } from "./objects.js";
import { pin, type CheckedOptions, type ThreeClothInput } from "./options.js";
import { colorsOf, patternOf, refined, separable, uvsOf } from "./pattern.js";
import { select } from "./pins.js";

/** A mesh that is cloth, from {@link ThreeWorld.addCloth}. */
export class ThreeCloth extends ThreeDeformable<Cloth> {
  /** @internal */
  constructor(stage: Stage, object: Object3D, options: CheckedOptions) {
    super(stage, object, recipeOf(stage, meshesFor(object), options));
  }

  /**
   * Pins vertices where they are in the next tick: in the world, on a `collider`, or on the cloth's
   * wearer. They are held until they are {@link letGo} or it is reset.
   */
  takeHold(options: NonNullable<ThreeClothInput["pins"]>[number]): void {
    this.hold(() => pin(options, "pin"));
  }
}

function recipeOf({ world }: Stage, meshes: Mesh[], given: CheckedOptions): Recipe<Cloth> {
  const {
    pins = [],
    regions: parts = [],
    wornBy,
    atJoint,
    skinJoint,
    ignore,
    refine,
    ...own
  } = given;
  meshes.forEach(uncover);
  let pattern = patternOf(meshes);
  if (refine) {
    if (own.edgeLength === undefined) throw refusal("options.refine needs options.edgeLength too");
    pattern = refined(pattern, own.edgeLength);
  }
  const isPainted = is.isRecord(own.maxDistance) && "painted" in own.maxDistance;
  const readsColors = isPainted || [...pins, ...parts].some(({ color }) => color !== undefined);
  const colors = readsColors ? colorsOf(pattern) : undefined;
  const mesh = { triangles: pattern.triangles, uvs: uvsOf(pattern), colors };
  const regions = select(parts, pattern, "region").map(({ vertices, nearBody }, at) => ({
    vertices,
    nearBody,
    restScale: parts[at].restScale,
    fabric: parts[at].fabric,
    pressure: parts[at].pressure,
    tearStrain: parts[at].tearStrain,
  }));
  return {
    pattern,
    options: { ...own, pins, wornBy, atJoint, skinJoint, ignore },
    add({ positions, ...placed }, old) {
      const info = old?.info();
      const kept = info && { fabric: info.fabric, quality: info.quality, asleep: info.isAsleep };
      return world.addCloth({ ...own, ...placed, ...kept, regions, mesh: { ...mesh, positions } });
    },
    draw(cloth) {
      const facing = normalsOf(pattern);
      const panels = cloth.buffers().roomToTear ? separable(pattern) : pattern.panels;
      return panels.map((panel) => new DrawnPanel(panel, pattern, facing));
    },
  };
}

/** A mesh alone, or all in a group, as which a glTF mesh of several materials is loaded. */
function meshesFor(object: Object3D): Mesh[] {
  const meshes = isMesh(object) ? [object] : meshesIn(object);
  for (const mesh of meshes) {
    const it = mesh === object ? "it" : nameOf(mesh);
    if (clothMeshes.has(mesh)) throw refusal(`${it} is cloth already, or a rope`);
    if ("isInstancedMesh" in mesh || "isBatchedMesh" in mesh) {
      throw refusal(`${it} is instanced or batched, but each cloth needs a mesh of its own`);
    }
    // Refuses a skinned mesh that has no bones.
    rootBone(mesh);
  }
  const drawn = meshes.filter(({ geometry }) => trianglesOf(geometry).length > 0);
  if (drawn.length === 0) throw refusal("it has no mesh with triangles");
  return drawn;
}
