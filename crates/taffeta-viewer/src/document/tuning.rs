//! What the panel has changed in a running scene, as keys of its file.

use std::collections::BTreeMap;

use taffeta::{Fabric, Shape, Wind};
use taffeta_render::Mode;
use taffeta_scene::{ClothModel, Scene};
use toml_edit::Value;

use super::{Keys, number, numbers};

/// What is not given stays as the scene has it.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Tuning {
    /// For every cloth of the fabric solver, as is the quality.
    pub fabric: Option<Fabric>,
    pub quality: Option<f32>,
    pub wind: Option<Wind>,
    pub mode: Option<Mode>,
    /// By the character's place. `None` is its rest pose.
    pub clips: BTreeMap<usize, Option<usize>>,
}

impl Tuning {
    /// Sets the keys in which it differs from the scene that they give.
    pub fn write(&self, scene: &Scene, keys: &mut Keys) -> Result<(), String> {
        for (index, cloth) in scene.cloths().iter().enumerate() {
            let ClothModel::Fabric(cloth) = &cloth.model else { continue };
            if let Some(fabric) = self.fabric.filter(|&it| it != cloth.fabric) {
                write_fabric(keys, &format!("cloth.{index}.fabric"), cloth.fabric, fabric)?;
            }
            if let Some(quality) = self.quality.filter(|&it| it != cloth.quality) {
                keys.set(&format!("cloth.{index}.quality"), number(quality))?;
            }
        }
        if let Some(wind) = self.wind {
            let fields = |it: Wind| {
                [("wind", it.velocity.into()), ("gust", vec![it.gust]), ("breeze", vec![it.breeze])]
            };
            for (key, value) in changes(fields(scene.settings.wind), fields(wind)) {
                keys.set(key, value)?;
            }
        }
        if let Some(mode) = self.mode.filter(|&it| it != scene.look.mode) {
            keys.set("look.mode", format!("{mode:?}").to_lowercase())?;
        }
        for (index, member) in scene.characters().iter().enumerate() {
            if let Shape::Character(character) = &scene.colliders()[member.collider].shape
                && let Some(&clip) = self.clips.get(&index).filter(|&&it| it != character.clip)
            {
                let names: Vec<&str> = character.clips.iter().map(|it| &*it.name).collect();
                keys.set(&format!("character.{index}.clip"), choice(clip, &names))?;
            }
        }
        Ok(())
    }
}

/// A name, where that finds this one.
fn choice(place: Option<usize>, names: &[&str]) -> Value {
    let Some(place) = place else { return false.into() };
    match names.get(place) {
        Some(name) if !name.is_empty() && !names[..place].contains(name) => (*name).into(),
        _ => (place as i64).into(),
    }
}

fn write_fabric(keys: &mut Keys, key: &str, mut old: Fabric, new: Fabric) -> Result<(), String> {
    let fields = |it: Fabric| {
        [
            ("density", vec![it.density]),
            ("stretch", it.stretch.into()),
            ("shear", vec![it.shear]),
            ("bend", vec![it.bend]),
            ("internal_damping", vec![it.internal_damping]),
            ("drag", vec![it.drag]),
            ("lift", vec![it.lift]),
        ]
    };
    let distance = |from: Fabric| changes(fields(from), fields(new)).count();
    let nearest = Fabric::PRESETS.iter().min_by_key(|(_, preset)| distance(*preset));
    // A table with a header of its own has comments that a preset's name would wipe out.
    if let Some(&(name, preset)) = nearest.filter(|(_, preset)| distance(*preset) < distance(old))
        && !keys.get(key).is_some_and(|it| it.is_table())
    {
        keys.set(key, name)?;
        old = preset;
    }
    changes(fields(old), fields(new))
        .try_for_each(|(field, value)| keys.set(&format!("{key}.{field}"), value))
}

fn changes<const N: usize>(
    old: [(&'static str, Vec<f32>); N],
    new: [(&'static str, Vec<f32>); N],
) -> impl Iterator<Item = (&'static str, Value)> {
    let changed = new.into_iter().zip(old).filter(|(new, old)| new != old);
    changed.map(|((key, values), _)| match values[..] {
        [one] => (key, number(one)),
        _ => (key, numbers(&values)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::tests::{builtin, open};

    #[test]
    fn the_panel_s_values_come_back_exactly() {
        let document = open(
            "version = 1\n\
            [[cloth]]\ngrid.vertices = [2, 2]\n\
            [[cloth]]\ngrid.vertices = [2, 2]\nfabric = { preset = 'wool', drag = 2 }\n\
            [[cloth]]\ngrid.vertices = [2, 2]\n[cloth.fabric]\nshear = 7 # measured\n\
            [[cloth]]\ngrid.vertices = [2, 2]\nsprings = {}\n",
        );
        let mut fabric = Fabric::SILK;
        fabric.bend = 1.234_567_8e-6;
        let wind = Wind::steady([0.1, 0.0, -1.0 / 3.0]);
        let tuning = Tuning {
            fabric: Some(fabric),
            quality: Some(0.35),
            wind: Some(wind),
            mode: Some(Mode::Flat),
            ..Tuning::default()
        };
        let mut keys = document.keys().unwrap();
        tuning.write(&document.scene, &mut keys).unwrap();
        let text = keys.text();
        assert!(text.contains("# measured") && !text.contains("gust"), "{text}");
        assert_eq!(text.matches("fabric = { preset = \"silk\", bend = ").count(), 2, "{text}");

        let scene = open(&text).scene;
        assert_eq!((scene.settings.wind, scene.look.mode), (wind, Mode::Flat));
        for cloth in &scene.cloths()[..3] {
            let ClothModel::Fabric(cloth) = &cloth.model else { panic!("it has springs") };
            assert_eq!((cloth.fabric, cloth.quality), (fabric, 0.35));
        }
    }

    #[test]
    fn a_clip_is_written_by_name_where_that_finds_it() {
        let names = ["walk", "", "walk"];
        let texts = [None, Some(0), Some(1), Some(2)].map(|it| choice(it, &names).to_string());
        assert_eq!(texts, ["false", "\"walk\"", "1", "2"]);

        let document = builtin("dancer", &["cloth=[]"]);
        let mut keys = document.keys().unwrap();
        let tuning = Tuning { clips: [(0, None)].into(), ..Tuning::default() };
        tuning.write(&document.scene, &mut keys).unwrap();
        assert!(keys.text().contains("clip = false"));
    }
}
