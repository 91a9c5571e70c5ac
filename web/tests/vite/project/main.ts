import { WebGLRenderer } from "three";
import { TaffetaError } from "taffeta";
import { ThreeWorld, type ThreeClothOptions } from "taffeta/three";
import { camera, makeScene } from "./scene";

const FRAMES = 30;

async function makeRenderer(kind: string) {
  if (kind === "webgl") return new WebGLRenderer();
  const { WebGPURenderer } = await import("three/webgpu");
  return new WebGPURenderer({ forceWebGL: kind === "fallback" });
}

async function start(kind: string) {
  const renderer = await makeRenderer(kind);
  renderer.setSize(innerWidth, innerHeight);
  renderer.shadowMap.enabled = true;
  document.body.replaceChildren(renderer.domElement);

  const { scene, banner, cape, bone } = makeScene();
  const world = await ThreeWorld.create(renderer, { airDensity: 0, tickRate: 15 });
  const options: ThreeClothOptions = {
    pins: [{ where: ({ z }) => z < 0.01 }],
    damping: 6,
    quality: 0.25,
    selfCollision: false,
  };
  world.addCloth(banner, options);
  world.addCloth(cape, options);

  const draw = async () => {
    renderer.render(scene, camera);
    await new Promise(requestAnimationFrame);
  };
  await draw();
  return {
    /** Lets both fall for two seconds, while the bone moves by 0.5 m. */
    async fall() {
      for (let frame = 0; frame <= FRAMES; frame++) {
        if (frame > 0 && frame <= 5) bone.position.x += 0.1;
        world.advance(2 / FRAMES);
      }
      await world.wait();
      await draw();
    },
    async dispose() {
      world.dispose();
      await draw();
    },
    misuse() {
      try {
        // @ts-expect-error The packed types know the fabrics.
        world.addCloth(banner.clone(), { fabric: "steel" });
      } catch (error) {
        return error instanceof TaffetaError && error.code;
      }
    },
  };
}

Object.assign(window, { start });
