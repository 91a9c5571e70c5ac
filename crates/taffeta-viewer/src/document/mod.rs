//! A scene with its scene file, which the user can change and save.

#[cfg(any(target_family = "wasm", test))]
mod address;
mod bundle;
#[cfg(not(target_family = "wasm"))]
pub mod disk;
mod keys;
mod layout;
pub mod pins;
mod placement;
mod tuning;

use std::sync::Arc;

use taffeta_scene::{OriginKind, Scene, Store};

pub(crate) use bundle::Bundle;
pub(crate) use keys::{Keys, number, numbers};
pub(crate) use placement::Placement;
pub(crate) use tuning::Tuning;

#[derive(Clone)]
pub(crate) struct Document {
    pub scene: Scene,
    /// Whether it has edits that no file holds.
    pub unsaved: bool,
    /// In a browser, the files that it refers to. Without them, they are read from the disk.
    bundle: Option<Arc<Bundle>>,
    /// The file that saving replaces.
    #[cfg(not(target_family = "wasm"))]
    file: Option<disk::SceneFile>,
}

impl Document {
    pub fn new(scene: Scene, bundle: Option<Bundle>) -> Self {
        Self {
            #[cfg(not(target_family = "wasm"))]
            file: disk::SceneFile::of(&scene),
            scene,
            unsaved: false,
            bundle: bundle.map(Arc::new),
        }
    }

    /// A scene file that gives this scene by itself: with any overrides, and a bare model's name.
    pub fn keys(&self) -> Result<Keys, String> {
        let origin = self.scene.origin();
        let mut keys = Keys::parse(&origin.text)?;
        for assignment in &origin.overrides {
            keys.assign(assignment)?;
        }
        if origin.kind == OriginKind::Model {
            self.name_the_model(&mut keys)?;
        }
        Ok(keys)
    }

    /// The same document with other keys, if they make a scene.
    pub fn revised(&self, keys: &Keys) -> Result<Self, String> {
        let store = self.bundle.as_deref().map(|bundle| bundle as &dyn Store);
        Ok(Self {
            scene: self.scene.with_text(store, &keys.text()).map_err(|error| error.to_string())?,
            unsaved: self.unsaved,
            bundle: self.bundle.clone(),
            #[cfg(not(target_family = "wasm"))]
            file: self.file.clone(),
        })
    }

    /// What to call its scene file.
    pub fn file_name(&self) -> String {
        let name = std::path::Path::new(&self.scene.name).with_extension("toml");
        name.to_string_lossy().into_owned()
    }

    fn name_the_model(&self, keys: &mut Keys) -> Result<(), String> {
        let name = self.scene.origin().path.file_name().and_then(|name| name.to_str());
        let name = name.ok_or("a scene file cannot name this model, whose name is not UTF-8")?;
        #[cfg(not(target_family = "wasm"))]
        if self.bundle.is_none() {
            disk::rebase_on_model(keys, &self.scene.origin().path)?;
        }
        let mut hung = Vec::new();
        for list in ["cloth", "collider", "character"] {
            for index in 0..keys.count(list) {
                let mesh = format!("{list}.{index}.mesh");
                if keys.get(&mesh).and_then(|it| it.as_str()) == Some("") {
                    keys.set(&mesh, name)?;
                    if list == "cloth" && keys.get(&format!("cloth.{index}.pin")).is_none() {
                        hung.push(index);
                    }
                }
            }
        }
        // Only a bare model is hung up without being asked.
        for cloth in hung {
            let given = pins::given_vertices(self, keys, cloth)?;
            let pinned = self.scene.cloths()[cloth].pinned.iter().copied();
            pins::add(keys, cloth, pinned.filter(|&vertex| vertex < given).collect())?;
        }
        // The generated text has no layout worth keeping.
        if self.scene.origin().text.contains("mesh = ''") {
            keys.spread_out();
        }
        Ok(())
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub const KITE: &str = "v -1 1 0\nv 1 1 0\nv 0 -1 0\nv 0 0.5 0.1\nf 1 4 2\nf 1 3 4\nf 2 4 3\n";

    pub fn open(text: &str) -> Document {
        Document::new(Scene::from_bytes("test.toml", text.as_bytes()).unwrap(), None)
    }

    pub fn builtin(name: &str, overrides: &[&str]) -> Document {
        let overrides: Vec<_> = overrides.iter().map(|&it| it.to_owned()).collect();
        Document::new(Scene::open(name, &overrides).unwrap(), None)
    }

    /// All that the engine and the renderer are given.
    pub fn contents(scene: &Scene) -> String {
        let cloths: Vec<_> = scene.cloths().iter().map(|it| (&it.model, &it.wear)).collect();
        format!("{:?}", (cloths, scene.colliders(), &scene.settings, &scene.look))
    }

    #[test]
    fn every_built_in_scene_keeps_its_text() {
        for it in taffeta_scene::builtins() {
            assert_eq!(Keys::parse(it.text).unwrap().text(), it.text);
        }
    }

    #[test]
    fn overrides_are_written_as_the_scene_reads_them() {
        let cases: [(&str, &[&str]); 5] = [
            ("flag", &["cloth.0.fabric=denim", "cloth.0.fabric.density = 0.7", "wind.1=2"]),
            ("flag", &["collider.0.plane={}", "cloth.1={ grid = { vertices = [3, 3] } }"]),
            ("twist", &["cloth.0.pin=[{ vertices = [1] }]", "cloth.0.pin.1.top=0", "look={}"]),
            ("twist", &["cloth.0.pin.0={ grid = 'corners' }", "cloth.0.color=#102030"]),
            ("curtain", &["cloth.0.springs={ mass = 1 }", "look.camera.yaw=1", "look.mode=flat"]),
        ];
        for (name, overrides) in cases {
            let document = builtin(name, overrides);
            let saved = open(&document.keys().unwrap().text());
            assert!(contents(&saved.scene) == contents(&document.scene), "{overrides:?}");
            assert!(contents(&saved.scene) != contents(&builtin(name, &[]).scene));
        }
    }

    #[test]
    fn a_bare_model_gets_its_name_and_its_pins() {
        let file = |name: &str, text: &str| (name.into(), text.as_bytes().to_vec());
        let document = Bundle::from_iter([file("a \"kite\".obj", KITE)]).open().unwrap();
        let keys = document.keys().unwrap();
        let expected =
            "version = 1\n\n[[cloth]]\nmesh = 'a \"kite\".obj'\npin = [{ vertices = [0, 1] }]\n";
        assert_eq!(keys.text(), expected);
        let revised = document.revised(&keys).unwrap();
        assert_eq!(contents(&revised.scene), contents(&document.scene));
        assert_eq!(revised.keys().unwrap().text(), expected);
        assert_eq!(revised.file_name(), "a \"kite\".toml");
    }
}
