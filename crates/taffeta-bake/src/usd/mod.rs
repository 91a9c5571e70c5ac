//! Universal Scene Description, as text or binary: a time sample for each frame.

mod binary;
mod layer;
mod materials;
mod text;

use std::collections::BTreeMap;

use anyhow::Result;
use taffeta::{Frame, World};
use taffeta_render::interop::{corner_normals, to_linear};

use super::faces::{Face, faces};
use super::output::Output;
use super::palette::{Palette, color_of};
use super::playback::{Frames, Playback};
use super::recording::Recording;
use super::subjects::{Cast, Source, Subject, bounds};
use layer::{Content, Form, Layer, Prim, Property, Value};

const ROOT: &str = "bake";
const MATERIALS: &str = "materials";

#[derive(Clone, Copy)]
pub enum Encoding {
    Text,
    Binary,
}

pub fn write(
    cast: &Cast,
    playback: &mut Playback,
    frames: Frames,
    encoding: Encoding,
    output: &mut Output,
) -> Result<()> {
    let palette = &cast.palette;
    let textures = palette.write_textures(&output.name.clone(), output)?;
    let (scope, names) = (format!("/{ROOT}/{MATERIALS}"), palette.names(materials::identifier));
    let mut library = Prim::new("Scope", MATERIALS, Vec::new());
    for (material, name) in palette.materials.iter().zip(&names) {
        let texture = palette.texture_of(material).map(|index| &*textures[index]);
        library.children.push(materials::prim(&scope, name, material, texture));
    }

    let mut recording = Recording::new(output.scratch()?, frames.count);
    let mut root = Prim::new("Xform", ROOT, Vec::new());
    let first = playback.read_at(0.0)?;
    for subject in &cast.subjects {
        let faces = faces(subject.mesh.triangles.len(), &subject.cuts);
        let mut prim = prim_of(subject, &faces, (&first, playback.world), palette)?;
        bind_materials(&mut prim, subject, &faces, &scope, &names);
        for mut property in changing(subject, &first, playback.world)? {
            if let Content::Value(Value::Floats(form, numbers)) = &property.content {
                property.content = Content::Samples(*form, recording.open_channel(numbers.len()));
            }
            prim.properties.push(property);
        }
        root.children.push(prim);
    }
    root.children.push(library);
    for time in frames.times() {
        let frame = playback.read_at(time)?;
        for subject in &cast.subjects {
            for property in changing(subject, &frame, playback.world)? {
                if let Content::Value(Value::Floats(_, numbers)) = &property.content {
                    recording.write(numbers)?;
                }
            }
        }
    }

    let metadata = vec![
        ("defaultPrim", Value::Token(ROOT.into())),
        ("upAxis", Value::Token("Y".into())),
        ("metersPerUnit", Value::Double(1.0)),
        ("startTimeCode", Value::Double(0.0)),
        ("endTimeCode", Value::Double((frames.count - 1) as f64)),
        ("timeCodesPerSecond", Value::Double(frames.fps)),
        ("framesPerSecond", Value::Double(frames.fps)),
    ];
    let layer = Layer { metadata, root };
    output.write_main(|file| match encoding {
        Encoding::Text => text::write(&layer, &mut recording, file),
        Encoding::Binary => binary::write(&layer, &mut recording, file),
    })
}

/// With all that stays the same.
fn prim_of(
    subject: &Subject,
    faces: &[Face],
    (first, world): (&Frame, &World),
    palette: &Palette,
) -> Result<Prim> {
    let mesh = &subject.mesh;
    let plain = [color_of(&palette.materials[subject.materials[0]])];
    let colors = subject.vertex_colors.as_deref().unwrap_or(&plain);
    let colors = Value::array(&colors.iter().copied().map(to_linear).collect::<Vec<_>>());
    let spread = if subject.vertex_colors.is_some() { "vertex" } else { "constant" };
    let mut properties =
        vec![Property::new("color3f[]", "primvars:displayColor", colors).interpolated(spread)];
    if let Source::Particles(set) = subject.source {
        let width = Value::array(&[[2.0 * world.particles_info(set)?.half_size[1]]]);
        properties.push(Property::new("float[]", "widths", width).interpolated("constant"));
        return Ok(Prim::new("Points", &subject.name, properties));
    }
    if let Source::Rope(_, rope) = &subject.source {
        let counts = rope.lines.iter().map(|strand| strand.len() as u32).collect();
        properties.extend([
            Property::token("type", "linear").uniform(),
            Property::new("int[]", "curveVertexCounts", Value::Ints(counts)),
            Property::new("float[]", "widths", Value::array(&[[2.0 * rope.radius]]))
                .interpolated("constant"),
        ]);
        return Ok(Prim::new("BasisCurves", &subject.name, properties));
    }
    let corners = || faces.iter().flat_map(|face| face.0.iter().copied());
    let counts = faces.iter().map(|face| face.0.len() as u32).collect();
    let vertices = corners().map(|corner| mesh.triangles.as_flattened()[corner]).collect();
    properties.extend([
        Property::new("int[]", "faceVertexCounts", Value::Ints(counts)),
        Property::new("int[]", "faceVertexIndices", Value::Ints(vertices)),
        Property::token("subdivisionScheme", "none").uniform(),
        Property::new("bool", "doubleSided", Value::True).uniform(),
    ]);
    let each_corner =
        |type_name, name, value| Property::new(type_name, name, value).interpolated("faceVarying");
    if let Some(uvs) = &mesh.uvs {
        properties.push(each_corner(
            "texCoord2f[]",
            "primvars:st",
            Value::array(&Vec::from_iter(corners().map(|corner| uvs.as_flattened()[corner]))),
        ));
    }
    if let Source::Rigid(_) = subject.source {
        let normals = corner_normals(&mesh.positions, &mesh.triangles);
        let order = Value::Tokens(&["xformOp:translate", "xformOp:orient"]);
        properties.extend(points(&mesh.positions));
        properties.push(each_corner("normal3f[]", "normals", Value::array(normals.as_flattened())));
        properties.push(Property::new("token[]", "xformOpOrder", order).uniform());
        if !subject.travels(world)? {
            properties.extend(placement(subject, first)?);
        }
    }
    Ok(Prim::new("Mesh", &subject.name, properties))
}

/// What is sampled in every frame.
fn changing(subject: &Subject, frame: &Frame, world: &World) -> Result<Vec<Property>> {
    if let Source::Rigid(_) = subject.source {
        return if subject.travels(world)? { placement(subject, frame) } else { Ok(Vec::new()) };
    }
    let mut positions = subject.positions(frame, world)?;
    if !subject.strands().is_empty() {
        // Curves have no indices.
        positions = subject.strands().iter().flatten().map(|&at| positions[at as usize]).collect();
    }
    let mut properties = Vec::from(points(&positions));
    if let Some(normals) = subject.normals(frame, world)? {
        let normals = Property::new("normal3f[]", "normals", Value::array(&normals));
        properties.push(normals.interpolated("vertex"));
    }
    Ok(properties)
}

fn points(positions: &[[f32; 3]]) -> [Property; 2] {
    [
        Property::new("point3f[]", "points", Value::array(positions)),
        Property::new("float3[]", "extent", Value::array(&bounds(positions).map(Into::into))),
    ]
}

fn placement(subject: &Subject, frame: &Frame) -> Result<Vec<Property>> {
    let pose = subject.pose(frame)?.unwrap_or_default();
    let rotation = Value::Floats(Form::Quaternion, pose.rotation.into());
    Ok(vec![
        Property::new("float3", "xformOp:translate", Value::single(&pose.position)),
        Property::new("quatf", "xformOp:orient", rotation),
    ])
}

fn bind_materials(
    prim: &mut Prim,
    subject: &Subject,
    faces: &[Face],
    scope: &str,
    names: &[String],
) {
    let binding = |material: usize| {
        let path = format!("{scope}/{}", names[material]);
        Property::new("rel", "material:binding", Content::Relationship(path))
    };
    let mut groups = BTreeMap::<_, Vec<u32>>::new();
    for (number, face) in (0..).zip(faces) {
        groups.entry(subject.materials[face.triangle()]).or_default().push(number);
    }
    if groups.len() <= 1 {
        return prim.properties.push(binding(subject.materials[0]));
    }
    prim.properties
        .push(Property::token("subsetFamily:materialBind:familyType", "partition").uniform());
    for (material, faces) in groups {
        let properties = vec![
            Property::token("elementType", "face").uniform(),
            Property::token("familyName", "materialBind").uniform(),
            Property::new("int[]", "indices", Value::Ints(faces)),
            binding(material),
        ];
        prim.children.push(Prim::new("GeomSubset", &names[material], properties));
    }
}
