// Seen from the front, 6 m by 3 m. Both sheets start level, so the camera sees only their edges.
// Light comes from the front and the left, and shadows fall on the wall 1 m to the right.

import * as THREE from "three";

export const camera = new THREE.OrthographicCamera(-3, 3, 1.5, -1.5).translateZ(5);

/** Red on the left, and green on the right. */
function halves(): THREE.Texture {
  const map = new THREE.DataTexture(new Uint8Array([255, 0, 0, 255, 0, 255, 0, 255]), 2, 1);
  map.needsUpdate = true;
  return map;
}

/** 1 m square, from its edge at z = 0 toward the camera. */
function sheet(): THREE.BufferGeometry {
  return new THREE.PlaneGeometry(1, 1, 4, 4).translate(0, -0.5, 0).rotateX(-Math.PI / 2);
}

/** Its last quarter is blue. It is under a parent that is scaled, turned and out of view. */
function makeBanner(scene: THREE.Scene): THREE.Mesh {
  const geometry = sheet().toNonIndexed();
  geometry.addGroup(0, 72, 0);
  geometry.addGroup(72, 24, 1);
  const looks = [{ map: halves() }, { color: "blue" }];
  const materials = looks.map(
    (look) => new THREE.MeshLambertMaterial({ ...look, side: THREE.DoubleSide }),
  );
  const parent = new THREE.Group().translateY(20).rotateZ(1);
  parent.scale.setScalar(3);
  const banner = new THREE.Mesh(geometry, materials).translateX(-2).translateY(1);
  scene.add(parent);
  parent.attach(banner);
  return banner;
}

/** Yellow, and bound to one bone. */
function makeCape(scene: THREE.Scene): [THREE.SkinnedMesh, THREE.Bone] {
  const geometry = sheet();
  const each = (four: number[]) => Array<number[]>(25).fill(four).flat();
  geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(each([1, 0, 0, 0]), 4));
  geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(each([1, 0, 0, 0]), 4));
  const material = new THREE.MeshLambertMaterial({ color: "yellow", side: THREE.DoubleSide });
  const [root, bone] = [new THREE.Bone(), new THREE.Bone().translateY(0.3)];
  const cape = new THREE.SkinnedMesh(geometry, material).translateX(0.5).translateY(1);
  scene.add(cape.add(root.add(bone)));
  cape.bind(new THREE.Skeleton([root, bone]));
  return [cape, bone];
}

export function makeScene() {
  const scene = new THREE.Scene();
  const banner = makeBanner(scene);
  const [cape, bone] = makeCape(scene);
  const plain = new THREE.MeshLambertMaterial();
  const wall = new THREE.Mesh(new THREE.PlaneGeometry(8, 4), plain).translateZ(-1);
  // It shades the hanging banner's red half around y = 0.4.
  const blocker = new THREE.Mesh(new THREE.BoxGeometry(0.3, 0.2, 0.02), plain);
  blocker.position.set(-3.75, 0.4, 1.5);
  for (const mesh of [banner, cape, blocker]) mesh.castShadow = true;
  for (const mesh of [banner, wall]) mesh.receiveShadow = true;

  const sun = new THREE.DirectionalLight("white", 3);
  sun.position.set(-4, 0, 4);
  sun.castShadow = true;
  sun.shadow.bias = -0.005;
  sun.shadow.camera.far = 12;
  scene.add(wall, blocker, sun, new THREE.AmbientLight("white", 0.3));
  return { scene, banner, cape, bone };
}
