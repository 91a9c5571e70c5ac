"""Usage: read_with_blender.py SECONDS FPS FILE [CACHE.pc2].

Writes what Blender shows at that time to blender.json, with y up.
"""

import json
import sys
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import-not-found]


def load(file: str, cache: str | None) -> None:
    if file.endswith(".glb"):
        bpy.ops.import_scene.gltf(filepath=file, disable_bone_shape=True)
    elif file.endswith(".obj"):
        bpy.ops.wm.obj_import(filepath=file, use_split_objects=cache is None)
    else:
        bpy.ops.wm.usd_import(filepath=file)
    if cache:
        modifier = bpy.context.scene.objects[0].modifiers.new("cache", "MESH_CACHE")
        modifier.cache_format, modifier.filepath = "PC2", cache


def shown(item: Any) -> dict[str, Any]:
    data = item.data
    points = data.vertices if item.type == "MESH" else data.points
    world = [item.matrix_world @ point.co for point in points]
    faces = []
    for polygon in getattr(data, "polygons", []):
        face: dict[str, Any] = {"corners": list(polygon.vertices)}
        if data.materials:
            face["material"] = data.materials[polygon.material_index].name
        if layer := data.uv_layers.active:
            face["uvs"] = [list(layer.data[corner].uv) for corner in polygon.loop_indices]
        faces.append(face)
    return {"positions": [[x, z, -y] for x, y, z in world], "faces": faces}


def main() -> None:
    seconds, fps, file, *cache = sys.argv[1:]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = int(fps)
    load(str(Path(file).resolve()), str(Path(cache[0]).resolve()) if cache else None)
    bpy.context.scene.frame_set(round(float(seconds) * int(fps)))
    objects = {
        item.name: shown(item)
        for item in bpy.context.evaluated_depsgraph_get().objects
        if item.type in ("MESH", "POINTCLOUD") and item.scale.x > 0
    }
    images = [list(image.size) for image in bpy.data.images]
    Path("blender.json").write_text(json.dumps({"objects": objects, "images": images}))


if __name__ == "__main__":
    main()
