//! Every kernel, in the languages of Direct3D 12 and Metal, as wgpu would write it there.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::Kernel;
use crate::characters::skinning::twin::tangle;
use crate::{
    Cloth, Collider, Dimensions, Gpu, MaxDistance, Mesh, ParticleStart, Particles, Pin, Pose,
    Result, Rope, Settings, SpringCloth, Stitch, StitchSide, Wear, World, interop,
};

/// Direct3D has invocations queue for an atomic that they load. These are of one workgroup or one point.
const SPREAD_ATOMICS: [&str; 13] = [
    "(*sum).",
    "listed[",
    "worst)",
    "stacked)",
    "met)",
    "work.tallies[",
    "(*tally).",
    "lists[chain_of(",
    "lists[setup.first_fan + point",
    "lists[fan.x",
    "lists[at",
    "lists[entry",
    "lists[setup.first_due + face]",
];

/// Has the device gather all kernels, which happens as worlds come to need them.
fn use_every_feature(gpu: &Gpu) -> Result<()> {
    let mut world = World::new(gpu, Settings { measure_forces: true, ..Settings::default() })?;
    let body = world.add_collider(&Collider::character(tangle(1)))?;
    let mut worn = Cloth::new(Mesh::grid([0.5; 2], [6; 2])?);
    worn.pins.push(Pin::vertices([0]));
    (worn.edge_length, worn.self_collision) = (Some(0.25), false);
    let wear = Wear { max_distance: MaxDistance::Graded(0.1), ..Wear::default() };
    world.add_worn_cloth(&worn, body, &wear)?;
    world.step(1)?;
    world.add_collider(&Collider::sphere([0.0, -2.0, 0.0], 0.1))?;
    world.add_spring_cloth(&SpringCloth::new([1.0; 2], [3; 2])?)?;
    let start = ParticleStart::Scattered { count: 8, speed: [0.0, 1.0], seed: 1 };
    let mut particles = Particles::new(Dimensions::Three, start);
    world.add_particles(&particles)?;
    particles.collide = false;
    world.add_particles(&particles)?;
    world.step(1)?;
    world.teleport(body, Pose::at([1.0, 0.0, 0.0]))?;
    world.step(1)?;
    interop::character_buffers(&mut world, body)?;

    // Its small triangles call for the coarse level.
    let mut graded = Mesh::grid([1.0; 2], [28; 2])?;
    for [x, _, z] in &mut graded.positions {
        [*x, *z] = [*x, *z].map(|along| 0.1 * (2.3 * along).exp());
    }
    graded.uvs = None;
    let mut graded = Cloth::new(graded);
    graded.pins.push(Pin::vertices([0]));
    graded.self_collision = false;
    let mut world = World::new(gpu, Settings::default())?;
    world.add_cloth(&graded)?;
    world.step(1)?;

    let corners = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let mut bag = Cloth::new(Mesh::new(corners, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]));
    (bag.trapped_gas, bag.pins) = (true, vec![Pin::vertices([0]).with_until(1.0)]);
    let mut world = World::new(gpu, Settings { measure_forces: true, ..Settings::default() })?;
    world.add_cloth(&bag)?;
    world.step(1)?;

    let mut ball = Collider::sphere([0.0, -2.0, 0.0], 0.1);
    ball.mass = Some(1.0);
    let ball = world.add_collider(&ball)?;
    let mut rope = Rope::new(vec![[2.0, 0.0, 0.0], [2.0, -1.0, 0.0]]);
    rope.pins.push(Pin::vertices([1]).with_collider(ball));
    let mut weak = Cloth::new(Mesh::grid([0.5; 2], [3; 2])?);
    weak.tear_strain = Some(0.1);
    let [a, b] =
        [world.add_rope(&rope)?, world.add_cloth(&weak)?].map(|it| StitchSide::ordered(it, [0]));
    let mut stitch = Stitch::new(a, b);
    stitch.break_force = Some(1.0);
    world.add_stitch(&stitch)?;
    world.step(1)?;
    world.wait()
}

/// The entry points of the WGSL files in and below a folder.
fn kernels_in(path: &Path) -> BTreeSet<String> {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries.flat_map(|entry| kernels_in(&entry.unwrap().path())).collect();
    }
    if path.extension().is_none_or(|extension| extension != "wgsl") {
        return BTreeSet::new();
    }
    let name = |rest: &str| Some(rest.split_once("fn ")?.1.split_once('(')?.0.to_owned());
    fs::read_to_string(path).unwrap().split("@compute").skip(1).filter_map(name).collect()
}

/// Panics unless the kernel uses all of its buffers, and naga writes it in both languages.
fn translate(Kernel { name, source, buffers, .. }: &Kernel) {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
    let core_webgpu = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
    let mut validator = Validator::new(ValidationFlags::all(), core_webgpu);
    let info = validator.validate(&module).unwrap();
    let entry_point = Some((naga::ShaderStage::Compute, name.to_string()));

    let uses = info.get_entry_point(0);
    let used = module.global_variables.iter().filter(|it| !uses[it.0].is_empty());
    let used = used.filter_map(|(_, it)| Some((it.binding?.binding, it.name.as_ref()?)));
    assert_eq!(BTreeSet::from_iter((0..).zip(buffers)), BTreeSet::from_iter(used), "of {name}");

    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
    let pipeline = hlsl::PipelineOptions { entry_point: entry_point.clone() };
    let written = hlsl::Writer::new(String::new(), &options, &pipeline).write(&module, &info, None);
    let written = written.map(|reflection| reflection.entry_point_names);
    assert!(matches!(written.as_deref(), Ok([Ok(_)])), "{name} as HLSL: {written:?}");

    let options = msl::Options { lang_version: (2, 1), ..Default::default() };
    let pipeline = msl::PipelineOptions { entry_point, ..Default::default() };
    let written = msl::write_string(&module, &info, &options, &pipeline);
    let written = written.map(|(_, translation)| translation.entry_point_names);
    assert!(matches!(written.as_deref(), Ok([Ok(_)])), "{name} as MSL: {written:?}");
}

#[test]
fn every_kernel_translates_to_hlsl_and_msl() {
    let gpu = Gpu::with_default_limits().unwrap();
    use_every_feature(&gpu).unwrap();
    let mut unseen = kernels_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(unseen.contains("contact_search"));
    for ((name, _), kernel) in gpu.kernels.lock().unwrap().iter() {
        translate(kernel);
        // These are a single workgroup.
        if !["contact_merge", "contact_settle", "contact_form_islands"].contains(name) {
            for place in kernel.source.split("atomicLoad(&").skip(1) {
                let is_known = SPREAD_ATOMICS.iter().any(|known| place.starts_with(known));
                assert!(is_known, "{name} loads {}", place.lines().next().unwrap());
            }
        }
        unseen.remove(*name);
    }
    assert!(unseen.is_empty(), "no world above uses {unseen:?}");
}
