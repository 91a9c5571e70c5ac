//! Files that a browser has read into memory.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use taffeta_scene::Store;

pub(crate) struct Bundle(BTreeMap<PathBuf, Vec<u8>>);

impl FromIterator<(PathBuf, Vec<u8>)> for Bundle {
    fn from_iter<I: IntoIterator<Item = (PathBuf, Vec<u8>)>>(files: I) -> Self {
        Self(files.into_iter().collect())
    }
}

impl Bundle {
    /// Opens the scene file among them, or else a model.
    #[cfg(any(target_family = "wasm", test))]
    pub fn open(self) -> Result<super::Document, String> {
        let files = || self.0.keys().map(PathBuf::as_path);
        let main = crate::dropped::main_file(files()).ok_or("there is no file")?;
        let overrides = crate::dropped::companions(main, files());
        let scene = taffeta_scene::Scene::open_from(&self, main, &overrides);
        Ok(super::Document::new(scene.map_err(|error| error.to_string())?, Some(self)))
    }

    /// Dropped files come without their folders, and often from a disk that ignores case.
    fn find(&self, path: &Path) -> io::Result<&[u8]> {
        let name = path.to_string_lossy();
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        let alike =
            || self.0.iter().find(|(known, _)| known.as_os_str().eq_ignore_ascii_case(name));
        let exact = self.0.get(path).or(self.0.get(Path::new(name)));
        exact.or_else(|| Some(alike()?.1)).map(Vec::as_slice).ok_or_else(|| {
            let cause = "a page cannot read your disk; drop or open all the files together";
            io::Error::new(ErrorKind::NotFound, cause)
        })
    }
}

impl Store for Bundle {
    fn length(&self, path: &Path) -> io::Result<u64> {
        Ok(self.find(path)?.len() as u64)
    }

    fn bytes(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let bytes = self.find(path)?;
        Ok(bytes[..most.min(bytes.len() as u64) as usize].to_vec())
    }

    fn has(&self, path: &Path) -> bool {
        self.find(path).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::tests::KITE;

    #[test]
    fn files_that_come_together_find_each_other_without_their_folders() {
        let model = format!("mtllib materials\\Kite.MTL\nusemtl paper\n{KITE}");
        let files = [
            ("kite.mtl", "newmtl paper\nKd 0 1 0\n"),
            ("kite.obj", &model),
            ("scene.toml", "version = 1\n[[cloth]]\nmesh = '../models/kite.obj'"),
        ];
        let open = |files: &[(&str, &str)]| {
            let files = files.iter().map(|&(name, text)| (name.into(), text.into()));
            Bundle::from_iter(files).open().map(|document| document.scene)
        };
        for (count, name) in [(3, "scene.toml"), (2, "kite.obj")] {
            let scene = open(&files[..count]).unwrap();
            assert_eq!((&*scene.name, scene.files().len()), (name, count));
            assert_eq!(scene.warnings(), [""; 0]);
        }
        let alone = open(&files[2..]).unwrap_err();
        assert!(alone.contains("kite.obj") && alone.contains("all the files together"), "{alone}");
    }

    #[test]
    fn a_pattern_is_sewn_around_the_model_that_comes_with_it() {
        let tube = include_str!("../../../taffeta-pattern/tests/tube.json");
        let files =
            [("a \"kite\".obj", "v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nf 1 2 3"), ("tube.json", tube)];
        let document =
            Bundle::from_iter(files.map(|it| (it.0.into(), it.1.into()))).open().unwrap();
        let again = document.revised(&document.keys().unwrap()).unwrap().scene;
        assert_eq!((again.colliders().len(), again.cloths()[0].pinned.len()), (1, 0));
        assert_eq!(again.cloths()[0].positions(), document.scene.cloths()[0].positions());
    }

    #[test]
    fn a_model_plays_the_animation_that_comes_with_it() {
        let puppet = include_str!("../../../taffeta-scene/tests/fixtures/puppet.gltf");
        let twist = "HIERARCHY\nROOT chest\n{\nCHANNELS 1 Yrotation\n}\nMOTION\nFrames: 1\nFrame Time: 1\n9";
        let files = [("a \"twist\".bvh", twist), ("puppet.gltf", puppet)];
        let document =
            Bundle::from_iter(files.map(|it| (it.0.into(), it.1.into()))).open().unwrap();
        let again = document.revised(&document.keys().unwrap()).unwrap();
        assert_eq!(again.scene.characters()[0].animations[0].0, files[0].0);
    }
}
