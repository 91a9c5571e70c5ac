//! `KEY=VALUE` on built-ins, files and bare meshes.

use taffeta::Fabric;

use crate::{assert_says, fabric_cloth, fixture, open};

#[test]
fn a_word_needs_no_quotes() {
    for set in ["cloth.0.fabric=silk", "cloth.0.fabric = 'silk'"] {
        let scene = open("sheet", &[set]).unwrap();
        assert_eq!(Some(fabric_cloth(&scene, 0).fabric), Fabric::preset("silk"));
    }
}

#[test]
fn a_field_goes_over_a_presets_name() {
    let scene = open(fixture("version-1.toml"), &["cloth.0.fabric.density=0.3"]).unwrap();
    let mut heavy_silk = Fabric::preset("silk").unwrap();
    heavy_silk.density = 0.3;
    assert_eq!(fabric_cloth(&scene, 0).fabric, heavy_silk);
}

#[test]
fn absent_keys_tables_and_lists_are_made() {
    let overrides = [
        "wind=[1,0,0]",
        "wind.2=3",
        "look.background=#ffffff",
        "cloth.0.fabric.density=0.3",
        "cloth.1.grid.vertices=[2,3]",
        "particles.0.count=1e3",
    ];
    let scene = open(fixture("panel.obj"), &overrides).unwrap();
    assert_eq!(scene.settings.wind.velocity, [1.0, 0.0, 3.0]);
    assert_eq!(scene.look.background, [1.0; 3]);
    assert_eq!(fabric_cloth(&scene, 0).fabric.density, 0.3);
    assert_eq!(scene.cloths()[1].positions().len(), 6);
    assert_eq!(scene.particles()[0].count(), 1000);
}

#[test]
fn bad_overrides_are_named_and_blame_no_line() {
    let cases: &[(&str, &[&str])] = &[
        ("gravity", &["KEY=VALUE"]),
        ("cloth..quality=1", &["KEY=VALUE"]),
        ("cloth.0.qualty=2", &["cloth.0.qualty", "`quality`"]),
        ("cloth.0.quality=high", &["cloth.0.quality", "high"]),
        ("cloth.0.quality=0", &["quality"]),
        ("cloth.0.quality.x=1", &["cloth.0.quality.x", "no key inside"]),
        ("cloth.5.quality=2", &["cloth.5", "list of 1"]),
        ("cloth.quality=2", &["cloth.quality", "counted from 0"]),
        ("gravity=[0,1", &["gravity", "not a TOML value"]),
    ];
    for (set, phrases) in cases {
        let error = open("sheet", &[set]).unwrap_err();
        assert_says(&error, phrases);
        assert_eq!((error.file(), error.line()), ("sheet", None), "{error}");
    }
}
