//! Every shader, in the languages of Direct3D 12 and Metal.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// The files of each module, after `view.wgsl`.
const MODULES: [&[&str]; 7] = [
    &["cloth/cloth", "cloth/strain"],
    &["cloth/cloth", "cloth/tubes", "cloth/ropes"],
    &["cloth/wire"],
    &["colliders/colliders"],
    &["materials/materials"],
    &["particles/particles"],
    &["segmentation/segmentation", "cloth/tubes", "segmentation/ropes"],
];

fn shaders_in(path: PathBuf) -> BTreeSet<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| shaders_in(entry.unwrap().path())).collect(),
        Err(_) => Some(path).into_iter().filter(|it| it.extension().unwrap() == "wgsl").collect(),
    }
}

#[test]
fn every_shader_translates_to_hlsl_and_msl() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut unseen = shaders_in(folder.clone());
    for files in MODULES {
        let read = |name: &&str| {
            let path = folder.join(name).with_extension("wgsl");
            unseen.remove(&path);
            fs::read_to_string(path).unwrap()
        };
        let source = String::from_iter(["view"].iter().chain(files).map(read));
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::default());
        let info = validator.validate(&module).unwrap();

        let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
        let pipeline = hlsl::PipelineOptions::default();
        let written =
            hlsl::Writer::new(String::new(), &options, &pipeline).write(&module, &info, None);
        let names = written.unwrap().entry_point_names;
        assert!(
            !names.is_empty() && names.iter().all(Result::is_ok),
            "{files:?} as HLSL: {names:?}"
        );

        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let written = msl::write_string(&module, &info, &options, &Default::default());
        let names = written.unwrap().1.entry_point_names;
        assert!(names.iter().all(Result::is_ok), "{files:?} as MSL: {names:?}");
    }
    assert!(unseen.is_empty(), "no module above has {unseen:?}");
}
