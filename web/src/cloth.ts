import * as is from "./checks.js";
import { Deformable } from "./deformable.js";
import type { FabricOptions, FabricPreset } from "./keys.js";
import { key } from "./schema.js";

/** A fabric, in the units that textile testing uses. */
export interface Fabric {
  /** In kg/m². */
  density: number;
  /** Tension over strain along the warp, and along the weft, in N/m. */
  stretch: [number, number];
  /** Shear force a length over the shear angle, in N/m. */
  shear: number;
  /** Bending rigidity, in N·m. */
  bend: number;
  /** How long stretch, shear and folds lag behind the forces on them, in s. It does not slow a fall. */
  internalDamping: number;
  /** The drag coefficient, face on to the air. */
  drag: number;
  /** The lift coefficient. */
  lift: number;
}

/** What a world knows of one cloth. */
export interface ClothInfo {
  /** x, y and z of where each vertex started, in m. */
  start: Float32Array;
  /** Three indices of vertices for each triangle, before any tear. */
  triangles: Uint32Array;
  /** Its pinned vertices, each once, in the order that its pins select them. */
  pinned: Uint32Array;
  /** Its fabric. */
  fabric: Fabric;
  /** That fabric, with the stiffnesses that it gets under its present loads. */
  delivered: Fabric;
  /** If its small triangles make short wrinkles get extra inertia, the longest such wrinkle, in m. */
  addedInertiaBelow?: number;
  /** As it was added, or last set. */
  quality: number;
  /** The substeps that it takes in a tick. */
  substeps: number;
  /** The vertices of its simulation mesh, if it has an `edgeLength`; else its own. */
  simulatedVertices: number;
  /** Whether it {@link Cloth.sleep | sleeps}. */
  isAsleep?: boolean;
}

const fabric = key("ClothOptions", "fabric");

/** A cloth in a world, from {@link World.addCloth}. */
export class Cloth extends Deformable {
  /** A copy of what the world knows of it. */
  info(): ClothInfo {
    return this.call((engine, id) => engine.clothInfo(id) as ClothInfo);
  }

  /**
   * For each triangle of its wearer's mesh, 1 if this garment lies close over it at rest, away from
   * any opening, and else 0. Leave those out when you draw the body, and no skin shows through.
   */
  covered(): Uint8Array {
    return this.call((engine, id) => engine.covered(id));
  }

  /** Changes its fabric, and keeps its motion. It takes as long as adding the cloth did. */
  setFabric(options: FabricPreset | FabricOptions): void {
    const checked = fabric(options, "fabric");
    this.call((engine, id) => engine.setFabric(id, checked));
  }

  /** Changes its quality, from 0.1 to 16, as {@link setFabric} does its fabric. */
  setQuality(quality: number): void {
    is.number(quality, "quality");
    this.call((engine, id) => engine.setQuality(id, quality));
  }
}
