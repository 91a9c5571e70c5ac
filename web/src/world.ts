import { Character } from "./character.js";
import * as is from "./checks.js";
import { Cloth } from "./cloth.js";
import { Collider, type Solid } from "./collider.js";
import { Deformable } from "./deformable.js";
import { capableDevice, sharedDevice } from "./device.js";
import { Environment } from "./environment.js";
import type { TaffetaError } from "./error.js";
import { vector, type Vector, type VectorInput } from "./geometry.js";
import type { CharacterInput, CharacterOptions, ClothInput, ClothOptions } from "./keys.js";
import type { ColliderInput, ColliderOptions, ParticlesInput, ParticlesOptions } from "./keys.js";
import type { RopeInput, RopeOptions } from "./keys.js";
import type { Settings, SettingsInput, StitchInput, StitchOptions, StitchSide } from "./keys.js";
import { Particles } from "./particles.js";
import { pin, pinIn } from "./pins.js";
import { Rope, type RopeStitchInput } from "./rope.js";
import { table } from "./schema.js";
import { inCamelCase, Simulation } from "./simulation.js";
import { Stitch } from "./stitch.js";

// So that the package's types stand alone where TypeScript does not know WebGPU.
declare global {
  /* eslint-disable @typescript-eslint/no-empty-object-type -- They merge with the real ones. */
  interface GPUBuffer {}
  interface GPUDevice {}
  /* eslint-enable @typescript-eslint/no-empty-object-type */
}

/** The settings of a world, for {@link World.create}. */
export interface WorldOptions extends Settings {
  /** Your device, to run on. It is never destroyed. By default worlds share one of their own. */
  device?: GPUDevice;
}

/** The same, with objects for vectors too. */
export interface WorldInput extends SettingsInput, Pick<WorldOptions, "device"> {}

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
  /**
   * A cloth gets less stiffness than its fabric has, or its short wrinkles get extra inertia. Both
   * are usual, and its `info()` has the figures.
   */
  | "softened"
  /** A cloth is so stiff for the size of its triangles that it will not run in real time. */
  | "slow"
  /** A cloth starts through itself, another cloth or a collider. */
  | "startsCrossed"
  /** More touched at once than there was room for. Nothing crossed, and the room grows. */
  | "contactOverflow"
  /** Contact gave way: cloth was pulled apart or crushed. */
  | "contactOverload"
  /** A cloth has used up its room for tears, and tears no further. */
  | "outOfRoomToTear";

/** Something worth telling the user, that does not stop the world. */
export interface Warning {
  /** For programs. */
  code: WarningCode;
  /** For people. */
  message: string;
  /** The cloth that it is about, if it is about one that is still in the world. */
  cloth?: Cloth;
  /** Likewise the rope. */
  rope?: Rope;
}

/** All are queued at once, since a page cannot wait for the GPU. */
const MOST_TICKS = 1000;

const wearer: is.Check<Character> = (value, name) => {
  if (value instanceof Character) return value;
  throw is.invalid(name, value, "a character, from addCharacter");
};

const cloth: is.Check<Deformable> = (value, name) => {
  if (value instanceof Deformable) return value;
  throw is.invalid(name, value, "a cloth, from addCloth, or a rope");
};

const side = table("StitchSideOptions", { own: { cloth } });
const stitchOptions = table<StitchOptions>("StitchKeys", { own: { a: side, b: side } });
const worldOptions = table<WorldOptions>("SettingsKeys", { own: { device: capableDevice } });
const clothOptions = table<ClothOptions>("ClothOptions", {
  own: { wornBy: wearer, pins: is.listOf(pin) },
});
const ropeOptions = table<RopeOptions>("RopeOptions", {
  own: { wornBy: wearer, pins: is.listOf(pin) },
});
const particlesOptions = table("ParticlesOptions");
const colliderOptions = table("ColliderOptions");
const characterOptions = table("CharacterOptions");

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
  static create(options?: WorldInput): Promise<World>;
  static create(options?: WorldOptions): Promise<World>;
  static async create(options: WorldInput = {}): Promise<World> {
    const { device, ...settings } = worldOptions(options, "options");
    return new World(await Simulation.start(device ?? (await sharedDevice()), settings));
  }

  /** The simulated time of the newest tick, in s. */
  get time(): number {
    return this.#simulation.call((engine) => engine.time());
  }

  /** Adds a piece of fabric. It starts still, in the shape of its mesh or its sewn pattern. */
  addCloth(options: ClothInput): Cloth;
  addCloth(options: ClothOptions): Cloth;
  addCloth(options: ClothInput): Cloth {
    const cloth = clothOptions(options, "cloth");
    return this.#simulation.add(Cloth, (engine) => engine.addCloth(this.#withIds(cloth)));
  }

  /** Adds a rope, or many strands such as hair. It starts still, along its points. */
  addRope(options: RopeInput): Rope {
    const rope = ropeOptions(options, "rope");
    return this.#simulation.add(Rope, (engine) => engine.addRope(this.#withIds(rope)));
  }

  /** Sews vertices of one cloth or rope, or of two, together from the next tick on. */
  addStitch(options: StitchInput): Stitch;
  addStitch(options: RopeStitchInput): Stitch;
  addStitch(options: RopeStitchInput): Stitch {
    const { a, b, ...thread } = stitchOptions(options, "stitch");
    const sideIn = (own: StitchSide) => ({ ...own, cloth: own.cloth.idIn(this.#simulation) });
    return this.#simulation.add(Stitch, (engine) =>
      engine.addStitch({ a: sideIn(a), b: sideIn(b), ...thread }),
    );
  }

  /** Adds a set of particles. */
  addParticles(options: ParticlesInput): Particles;
  addParticles(options: ParticlesOptions): Particles;
  addParticles(options: ParticlesInput): Particles {
    const particles = particlesOptions(options, "particles");
    return this.#simulation.add(Particles, (engine) => engine.addParticles(particles));
  }

  /** Adds a collider, which cloth and colliding particles meet. */
  addCollider(options: ColliderInput): Collider;
  addCollider(options: ColliderOptions): Collider;
  addCollider(options: ColliderInput): Collider {
    const collider = colliderOptions(options, "collider");
    return this.#simulation.add(Collider, (engine) => engine.addCollider(collider));
  }

  /** Adds a skinned body that the page poses. */
  addCharacter(options: CharacterInput): Character;
  addCharacter(options: CharacterOptions): Character;
  addCharacter(options: CharacterInput): Character {
    const character = characterOptions(options, "character");
    return this.#simulation.add(Character, (engine) => engine.addCharacter(character));
  }

  /**
   * Begins an environment, which has every cloth and collider that is added until the next one begins.
   * Things meet only those of their own environment, so many may share a place.
   */
  addEnvironment(): Environment {
    return this.#simulation.add(Environment, (engine) => engine.addEnvironment());
  }

  /** Changes the air's mean velocity, in m/s, and its `gust` if that is given. */
  setWind(wind: VectorInput, gust?: number): void;
  setWind(wind: Vector, gust?: number): void;
  setWind(wind: VectorInput, gust?: number): void {
    const checked = vector(wind, "wind");
    is.optional(is.number)(gust, "gust");
    this.#simulation.call((engine) => engine.setWind(checked, gust));
  }

  /** Changes gravity, in m/s². */
  setGravity(gravity: VectorInput): void;
  setGravity(gravity: Vector): void;
  setGravity(gravity: VectorInput): void {
    const checked = vector(gravity, "gravity");
    this.#simulation.call((engine) => engine.setGravity(checked));
  }

  /** Lets go of what {@link Cloth.grab} holds. */
  release(): void {
    this.#simulation.call((engine) => engine.release());
  }

  /**
   * Has the browser compile the kernels for what the world holds now, in the background. Without
   * this, the first call that needs them holds up the GPU while they compile one by one.
   */
  compile(): Promise<void> {
    return this.#simulation.compile();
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

  /** Copies each solid that has a `mass` to the CPU. The world can run on meanwhile. */
  async readSolids(): Promise<Map<Collider, Solid>> {
    const reading = this.#simulation.call((engine) => engine.readSolids());
    const all = await this.#simulation.settle<(Solid & { id: number })[]>(reading);
    const { handles } = this.#simulation;
    const kept = all.filter(({ id }) => handles.has(id));
    return new Map(kept.map(({ id, ...solid }) => [handles.get(id) as Collider, solid]));
  }

  /** Its size and cost. */
  stats(): Stats {
    return this.#simulation.call((engine) => engine.stats() as Stats);
  }

  /** What has come up since this was last asked, as far as the GPU has got. */
  takeWarnings(): Warning[] {
    type Raw = Omit<Warning, "cloth"> & { cloth?: number };
    const warnings = this.#simulation.call((engine) => engine.takeWarnings() as Raw[]);
    return warnings.map(({ code, message, cloth }) => {
      const thing = cloth === undefined ? cloth : this.#simulation.handles.get(cloth);
      const about = thing instanceof Rope ? { rope: thing } : { cloth: thing as Cloth | undefined };
      return { code, message: inCamelCase(message), ...about };
    });
  }

  /** Frees its GPU buffers and its memory at once, and leaves the device. A second call does nothing. */
  dispose(): void {
    this.#simulation.dispose();
  }

  /** The same as {@link dispose}, for `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  #withIds(options: Pick<ClothOptions, "wornBy" | "pins">): object {
    const pins = options.pins?.map((each) => pinIn(this.#simulation, each));
    return { ...options, wornBy: options.wornBy?.idIn(this.#simulation), pins };
  }
}
