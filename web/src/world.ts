import { Character, characterOptions, type CharacterOptions } from "./character.js";
import * as is from "./checks.js";
import { clothOptions, type ClothOptions } from "./cloth-options.js";
import { Cloth } from "./cloth.js";
import { Collider, colliderOptions, type ColliderOptions } from "./collider.js";
import { capableDevice, sharedDevice } from "./device.js";
import type { TaffetaError } from "./error.js";
import { vector, type Vector } from "./geometry.js";
import { Particles, particlesOptions, type ParticlesOptions } from "./particles.js";
import { inCamelCase, Simulation } from "./simulation.js";

// So that the package's types stand alone where TypeScript does not know WebGPU.
declare global {
  /* eslint-disable @typescript-eslint/no-empty-object-type -- They merge with the real ones. */
  interface GPUBuffer {}
  interface GPUDevice {}
  /* eslint-enable @typescript-eslint/no-empty-object-type */
}

/** The settings of a world, for {@link World.create}. */
export interface WorldOptions {
  /** Your device, to run on. It is never destroyed. By default worlds share one of their own. */
  device?: GPUDevice;
  /** In m/s²; `[0, -9.81, 0]` by default. */
  gravity?: Vector;
  /** The air's mean velocity, in m/s; calm by default. */
  wind?: Vector;
  /** How much the wind varies, as a share of its speed, from 0 to 1; 0 by default. */
  gust?: number;
  /** In kg/m³; 1.2 by default. 0 turns lift and drag off. */
  airDensity?: number;
  /** Ticks in a second of simulated time, from 10 to 1,000; 60 by default. */
  tickRate?: number;
  /** How long cloth and particles settle before the first frame, from 0 to 60 s; 0 by default. */
  settle?: number;
}

/** The size and cost of a world. */
export interface Stats {
  /** Of all cloths. */
  vertices: number;
  /** Of the meshes that are simulated for them. */
  simulatedVertices: number;
  /** Of all sets. */
  particles: number;
  /** The compute dispatches of the last call that advanced the world. */
  dispatches: number;
  /** The GPU memory that its cloths, particles and contact take. */
  gpuBytes: number;
}

/** What a warning is about. Later releases may add codes. */
export type WarningCode =
  /** A cloth turned non-finite or ran away, so it was put back where it last was sound. */
  | "rolledBack"
  /** A mesh has flaws that the solver works around. */
  | "meshDefects"
  /** A cloth or a character is so small or so large that its mesh may not be in metres. */
  | "unlikelySize"
  /** At its quality, a cloth is not as stiff as its fabric. That is usual. */
  | "softened"
  /** A cloth is so stiff for the size of its triangles that it will not run in real time. */
  | "slow"
  /** A cloth starts through itself, another cloth or a collider. */
  | "startsCrossed"
  /** More touched at once than there was room for. Nothing crossed, and the room grows. */
  | "contactOverflow"
  /** Contact gave way: cloth was pulled apart or crushed. */
  | "contactOverload";

/** Something worth telling the user, that does not stop the world. */
export interface Warning {
  /** For programs. */
  code: WarningCode;
  /** For people. */
  message: string;
  /** The cloth that it is about, if it is about one that is still in the world. */
  cloth?: Cloth;
}

/** All are queued at once, since a page cannot wait for the GPU. */
const MOST_TICKS = 1000;

const worldOptions = is.object({
  device: is.optional(capableDevice),
  gravity: is.optional(vector),
  wind: is.optional(vector),
  gust: is.optional(is.number),
  airDensity: is.optional(is.number),
  tickRate: is.optional(is.index),
  settle: is.optional(is.number),
} satisfies Record<keyof WorldOptions, unknown>);

/** Cloths, particles and colliders, with their state on the GPU. Units are SI, and +y is up. */
export class World {
  /** The device that it runs on, and that its buffers belong to. */
  readonly device: GPUDevice;
  /**
   * Resolves if the device is lost or the world fails otherwise, with the error that every later
   * call throws. It never rejects, and stays pending for a world that is disposed.
   */
  readonly lost: Promise<TaffetaError>;
  readonly #simulation: Simulation;

  private constructor(simulation: Simulation) {
    this.#simulation = simulation;
    this.device = simulation.device;
    this.lost = simulation.lost;
  }

  /** An empty world. The first call loads the engine. Without WebGPU it rejects with `noAdapter`. */
  static async create(options: WorldOptions = {}): Promise<World> {
    const { device, ...settings } = worldOptions(options, "options");
    return new World(await Simulation.start(device ?? (await sharedDevice()), settings));
  }

  /** The simulated time of the newest tick, in s. */
  get time(): number {
    return this.#simulation.call((engine) => engine.time());
  }

  /** Adds a piece of fabric. It starts at rest, and its mesh is its rest shape. */
  addCloth(options: ClothOptions): Cloth {
    const cloth = clothOptions(options, "cloth");
    const wearer = () => cloth.wornBy?.idIn(this.#simulation);
    return this.#simulation.add(Cloth, (engine) => engine.addCloth(cloth, wearer()));
  }

  /** Adds a set of particles. */
  addParticles(options: ParticlesOptions): Particles {
    const particles = particlesOptions(options, "particles");
    return this.#simulation.add(Particles, (engine) => engine.addParticles(particles));
  }

  /** Adds a collider, which all cloth and all colliding particles meet. */
  addCollider(options: ColliderOptions): Collider {
    const collider = colliderOptions(options, "collider");
    return this.#simulation.add(Collider, (engine) => engine.addCollider(collider));
  }

  /** Adds a skinned body that the page poses. */
  addCharacter(options: CharacterOptions): Character {
    const character = characterOptions(options, "character");
    return this.#simulation.add(Character, (engine) => engine.addCharacter(character));
  }

  /** Changes the air's mean velocity, in m/s, and its `gust` if that is given. */
  setWind(wind: Vector, gust?: number): void {
    const checked = vector(wind, "wind");
    is.optional(is.number)(gust, "gust");
    this.#simulation.call((engine) => engine.setWind(checked, gust));
  }

  /** Changes gravity, in m/s². */
  setGravity(gravity: Vector): void {
    const checked = vector(gravity, "gravity");
    this.#simulation.call((engine) => engine.setGravity(checked));
  }

  /** Lets go of what {@link Cloth.grab} holds. */
  release(): void {
    this.#simulation.call((engine) => engine.release());
  }

  /**
   * Advances by the time since the last frame, in s, and returns the ticks that it took.
   *
   * Time gathers until it makes whole ticks. The first call takes none, and no call takes more than
   * 0.25 s. What is shown is a blend of the last two ticks. It never waits for the GPU, so if that
   * cannot keep up, pass less time.
   */
  advance(elapsed: number): number {
    is.number(elapsed, "elapsed");
    return this.#simulation.call((engine) => engine.advance(elapsed));
  }

  /** Runs whole ticks, up to 1,000 a call, and shows the newest without blending. */
  step(ticks: number): void {
    is.atMost("the ticks of one call", is.index(ticks, "ticks"), MOST_TICKS);
    this.#simulation.call((engine) => engine.step(ticks));
  }

  /** Puts time and all that the world holds back to their start. Wind and gravity stay. */
  reset(): void {
    this.#simulation.call((engine) => engine.reset());
  }

  /** Resolves once the GPU has caught up, so that warnings are complete. */
  wait(): Promise<void> {
    return this.#simulation.wait();
  }

  /** Its size and cost. */
  stats(): Stats {
    return this.#simulation.call((engine) => engine.stats() as Stats);
  }

  /** What has come up since this was last asked, as far as the GPU has got. */
  takeWarnings(): Warning[] {
    type Raw = Omit<Warning, "cloth"> & { cloth?: number };
    const warnings = this.#simulation.call((engine) => engine.takeWarnings() as Raw[]);
    return warnings.map(({ code, message, cloth }) => ({
      code,
      message: inCamelCase(message),
      cloth: cloth === undefined ? cloth : (this.#simulation.handles.get(cloth) as Cloth),
    }));
  }

  /** Frees its GPU buffers and its memory at once, and leaves the device. A second call does nothing. */
  dispose(): void {
    this.#simulation.dispose();
  }

  /** The same as {@link dispose}, for `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}
