"""Usage: read_with_usd.py FILE SECONDS. Prints what Pixar's USD shows at that time."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from pxr import Usd, UsdGeom, UsdShade, UsdValidation  # type: ignore[import-not-found]

# It asks for the definitions of the standard shaders, which usd-core leaves out.
UNAVAILABLE_VALIDATOR = "usdShadeValidators:ShaderSdrCompliance"


def faults(stage: Any) -> list[str]:
    registry = UsdValidation.ValidationRegistry()
    names = [metadata.name for metadata in registry.GetAllValidatorMetadata()]
    names.remove(UNAVAILABLE_VALIDATOR)
    context = UsdValidation.ValidationContext(registry.GetOrLoadValidatorsByName(names))
    return [error.GetMessage() for error in context.Validate(stage)]


def material_name(prim: Any) -> str:
    material, _ = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()
    return str(material.GetPrim().GetName()) if material else ""


def faces(prim: Any) -> list[dict[str, Any]]:
    mesh = UsdGeom.Mesh(prim)
    if not mesh:
        return []
    ends = np.cumsum(mesh.GetFaceVertexCountsAttr().Get())[:-1]
    polygons = np.split(np.array(mesh.GetFaceVertexIndicesAttr().Get()), ends)
    found = [{"corners": corners.tolist(), "material": material_name(prim)} for corners in polygons]
    for subset in UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets():
        for index in subset.GetIndicesAttr().Get():
            found[index]["material"] = material_name(subset.GetPrim())
    if st := UsdGeom.PrimvarsAPI(prim).GetPrimvar("st"):
        assert st.GetInterpolation() == "faceVarying"
        for face, uvs in zip(found, np.split(np.array(st.Get()), ends), strict=True):
            face["uvs"] = uvs.tolist()
    return found


def positions(prim: Any, time: float) -> Any:
    shape = UsdGeom.PointBased(prim)
    matrix = np.array(shape.ComputeLocalToWorldTransform(time))
    points = np.array(shape.GetPointsAttr().Get(time))
    assert np.array_equal(shape.GetExtentAttr().Get(time), [points.min(0), points.max(0)])
    return (points @ matrix[:3, :3] + matrix[3, :3]).tolist()


def material(prim: Any) -> dict[str, Any]:
    color = UsdShade.Material(prim).ComputeSurfaceSource()[0].GetInput("diffuseColor")
    if not color.HasConnectedSource():
        return {"color": list(color.Get())}
    texture = color.GetConnectedSource()[0]
    file = Path(texture.GetInput("file").Get().resolvedPath)
    return {"color": list(texture.GetInput("scale").Get())[:3], "texture": list(file.read_bytes())}


def main() -> None:
    stage = Usd.Stage.Open(sys.argv[1])
    assert not faults(stage), faults(stage)
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Y", 1)
    rate = stage.GetTimeCodesPerSecond()
    time = round(float(sys.argv[2]) * rate, 6)
    prims = list(stage.Traverse())
    shown = {
        "seconds": stage.GetEndTimeCode() / rate,
        "objects": {
            prim.GetName(): {"positions": positions(prim, time), "faces": faces(prim)}
            for prim in prims
            if prim.IsA(UsdGeom.PointBased)
        },
        "materials": {p.GetName(): material(p) for p in prims if p.IsA(UsdShade.Material)},
    }
    json.dump(shown, sys.stdout)


if __name__ == "__main__":
    main()
