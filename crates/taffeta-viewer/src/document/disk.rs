//! Saves a scene file: whole or not at all, and over nothing that the user has not agreed to lose.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use taffeta_scene::{OriginKind, Scene};

use super::{Document, Keys};

/// The keys of cloths, colliders and characters that name a file, or a list of them.
const PATH_KEYS: [&str; 5] = ["mesh", "rest_mesh", "pattern", "animation", "cache.file"];

/// A file that the user opened or saved, and what it held then.
#[derive(Clone)]
pub(super) struct SceneFile {
    path: PathBuf,
    text: Arc<str>,
}

impl SceneFile {
    pub fn of(scene: &Scene) -> Option<Self> {
        let origin = scene.origin();
        // One from memory lists no file of its own, and a pipe cannot be saved to.
        let was_read = scene.files().first() == Some(&origin.path) && origin.path.is_file();
        (origin.kind == OriginKind::File && was_read)
            .then(|| Self { path: origin.path.clone(), text: origin.text.clone() })
    }
}

#[derive(Debug, PartialEq)]
pub(crate) enum Refusal {
    /// Saving would lose what the file holds, for this reason. The user may agree to that.
    WouldReplace(&'static str),
    Failed(String),
}

impl Document {
    /// The file that saving replaces.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| &*file.path)
    }

    /// Its own file, or a name beside its model or in the current folder.
    pub fn suggested_path(&self) -> PathBuf {
        let beside = || self.scene.origin().path.with_file_name(self.file_name());
        let path = self.file().map_or_else(beside, Path::to_owned);
        std::path::absolute(&path).unwrap_or(path)
    }

    /// Writes these keys of its scene, with their paths made relative to the new file.
    pub fn save(&mut self, mut keys: Keys, path: &Path, replace: bool) -> Result<(), Refusal> {
        let failed =
            |cause: String| Refusal::Failed(format!("cannot save {}: {cause}", path.display()));
        // A link is kept, and what it leads to is replaced.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let existing = fs::metadata(&target).ok();
        if let Some(existing) = &existing {
            self.check_replaceable(&target, existing).map_err(|cause| failed(cause.into()))?;
            if let Some(loss) = self.loss(&target).filter(|_| !replace) {
                return Err(Refusal::WouldReplace(loss));
            }
        }
        rebase(&mut keys, folder(&self.scene.origin().path), folder(path)).map_err(failed)?;
        let text = keys.text();
        write(&target, &text, existing).map_err(|error| failed(error.to_string()))?;
        self.scene.name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.file = Some(SceneFile { path: path.into(), text: text.into() });
        self.unsaved = false;
        Ok(())
    }

    fn check_replaceable(&self, target: &Path, facts: &fs::Metadata) -> Result<(), &'static str> {
        let origin = self.scene.origin();
        let is_own = |file: &PathBuf| origin.kind == OriginKind::File && *file == origin.path;
        let mut inputs = self.scene.files().iter().filter(|file| !is_own(file));
        if !facts.is_file() {
            Err("it is a folder or a device, not a file")
        } else if facts.permissions().readonly() {
            Err("it is read-only")
        } else if inputs.any(|file| fs::canonicalize(file).is_ok_and(|file| file == target)) {
            Err("the scene is made from it")
        } else {
            Ok(())
        }
    }

    fn loss(&self, target: &Path) -> Option<&'static str> {
        let is_target =
            |file: &&SceneFile| fs::canonicalize(&file.path).is_ok_and(|it| it == target);
        let Some(file) = self.file.as_ref().filter(is_target) else {
            return Some("already exists");
        };
        let now = fs::read_to_string(target).unwrap_or_default();
        (now.trim_start_matches('\u{feff}') != &*file.text).then_some("has changed on the disk")
    }
}

/// What a typed name stands for: `~` is the home folder, and the extension is added.
pub(crate) fn typed_path(typed: &str, extension: Option<&str>) -> PathBuf {
    // Windows copies a path in quotes.
    let typed = Path::new(typed.trim().trim_matches('"'));
    let at_home = typed.strip_prefix("~").ok().zip(std::env::home_dir());
    let mut path = at_home.map_or_else(|| typed.into(), |(rest, home)| home.join(rest));
    if let Some(extension) = extension
        && !path.is_dir()
        && !path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
    {
        path.add_extension(extension);
    }
    path
}

fn folder(file: &Path) -> &Path {
    file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn rebase(keys: &mut Keys, from: &Path, to: &Path) -> Result<(), String> {
    let real = |folder: &Path| {
        fs::canonicalize(folder).map_err(|error| format!("{}: {error}", folder.display()))
    };
    let to = real(to)?;
    if real(from).is_ok_and(|from| from == to) {
        return Ok(());
    }
    for key in path_keys(keys) {
        let old = keys.get(&key).and_then(|it| it.as_str()).map(Path::new);
        let Some(old) = old
            .filter(|old| old.is_relative() && !old.as_os_str().is_empty())
            .map(|old| from.join(old))
        else {
            continue;
        };
        // A model that is a link finds its textures beside the link.
        let model = real(folder(&old))?.join(old.file_name().unwrap_or_default());
        let shares_a_drive = model.components().next() == to.components().next();
        let relative = pathdiff::diff_paths(&model, &to).filter(|_| shares_a_drive);
        let text = match &relative {
            Some(path) => path.to_str().map(|it| it.replace(std::path::MAIN_SEPARATOR, "/")),
            None => model.to_str().map(String::from),
        };
        keys.set(&key, text.ok_or_else(|| format!("{} is not UTF-8", model.display()))?)?;
    }
    Ok(())
}

/// The other files of a bare model's scene are named from the current folder, and not from its own.
pub(super) fn rebase_on_model(keys: &mut Keys, model: &Path) -> Result<(), String> {
    rebase(keys, Path::new("."), folder(model))
}

fn path_keys(keys: &Keys) -> Vec<String> {
    let mut found = Vec::new();
    for list in ["cloth", "collider", "character"] {
        for index in 0..keys.count(list) {
            for key in PATH_KEYS.map(|key| format!("{list}.{index}.{key}")) {
                found.extend((0..keys.count(&key)).map(|at| format!("{key}.{at}")));
                found.push(key);
            }
        }
    }
    found
}

fn write(path: &Path, text: &str, existing: Option<fs::Metadata>) -> io::Result<()> {
    // Unlike tempfile's own, this file gets the permissions that any new file would.
    let mut hidden = tempfile::Builder::new()
        .prefix(".taffeta-")
        .suffix(".part")
        .make_in(folder(path), |path| File::create_new(path))?;
    hidden.write_all(text.as_bytes())?;
    hidden.as_file().sync_all()?;
    match existing {
        Some(existing) => {
            hidden.as_file().set_permissions(existing.permissions())?;
            hidden.persist(path)?
        }
        None => hidden.persist_noclobber(path)?,
    };
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::tests::{KITE, builtin, contents, open};

    const SCENE: &str = "version = 1\n[[cloth]]\nmesh = 'models/kite.obj' # mine\n";

    fn project() -> (tempfile::TempDir, Document) {
        let folder = tempfile::tempdir().unwrap();
        for name in ["models", "shots"] {
            fs::create_dir(folder.path().join(name)).unwrap();
        }
        fs::write(folder.path().join("models/kite.obj"), KITE).unwrap();
        fs::write(folder.path().join("scene.toml"), SCENE).unwrap();
        let scene = Scene::open(folder.path().join("scene.toml"), &["gust=0.5".into()]);
        (folder, Document::new(scene.unwrap(), None))
    }

    fn save(document: &mut Document, path: &Path, replace: bool) -> Result<(), Refusal> {
        document.save(document.keys().unwrap(), path, replace)
    }

    #[test]
    fn a_scene_saved_elsewhere_finds_its_models() {
        let (folder, scene_file) = project();
        let bare = Scene::open(folder.path().join("models/kite.obj"), &[]).unwrap();
        let bare = Document::new(bare, None);
        assert_eq!(bare.file(), None);
        assert_eq!(bare.suggested_path(), folder.path().join("models/kite.toml"));
        for (name, mut document) in [("shots/a.toml", scene_file), ("shots/b.toml", bare)] {
            let path = folder.path().join(name);
            for _ in 0..2 {
                save(&mut document, &path, false).unwrap();
                assert!(fs::read_to_string(&path).unwrap().contains("\"../models/kite.obj\""));
                assert_eq!(contents(&Scene::open(&path, &[]).unwrap()), contents(&document.scene));
            }
            assert_eq!(document.file(), Some(&*path));
        }
        assert_eq!(fs::read_to_string(folder.path().join("scene.toml")).unwrap(), SCENE);
        assert_eq!(fs::read_dir(folder.path().join("shots")).unwrap().count(), 2);
    }

    #[test]
    fn nothing_is_replaced_unasked() {
        let (folder, mut document) = project();
        let own = folder.path().join("scene.toml");
        save(&mut document, &own, false).unwrap();
        assert_eq!(fs::read_to_string(&own).unwrap(), SCENE.replace("1\n", "1\ngust = 0.5\n"));

        fs::write(&own, "# from an editor").unwrap();
        let refusal = save(&mut document, &own, false);
        assert_eq!(refusal, Err(Refusal::WouldReplace("has changed on the disk")));
        let refusal = save(&mut builtin("flag", &[]), &own, false);
        assert_eq!(refusal, Err(Refusal::WouldReplace("already exists")));
        assert_eq!(fs::read_to_string(&own).unwrap(), "# from an editor");
        save(&mut document, &own, true).unwrap();
        assert!(fs::read_to_string(&own).unwrap().contains("# mine"));

        assert_eq!((builtin("flag", &[]).file(), open("version = 1").file()), (None, None));
    }

    #[test]
    fn a_place_that_cannot_take_it_is_named_and_left_alone() {
        let (folder, mut document) = project();
        let own = folder.path().join("scene.toml");
        let mut permissions = fs::metadata(&own).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&own, permissions).unwrap();
        document.unsaved = true;
        for (name, cause) in [
            ("scene.toml", "read-only"),
            ("models/kite.obj", "made from it"),
            ("shots", "a folder"),
            ("absent/a.toml", "absent: "),
        ] {
            let refusal = save(&mut document, &folder.path().join(name), true);
            assert!(
                matches!(&refusal, Err(Refusal::Failed(it)) if it.contains(cause)),
                "{refusal:?}"
            );
        }
        assert!(document.unsaved);
        assert_eq!(fs::read_to_string(&own).unwrap(), SCENE);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_and_permissions_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let (folder, mut document) = project();
        let [own, link] = ["scene.toml", "link.toml"].map(|name| folder.path().join(name));
        symlink(&own, &link).unwrap();
        fs::set_permissions(&own, fs::Permissions::from_mode(0o640)).unwrap();
        save(&mut document, &link, false).unwrap();
        assert!(link.is_symlink() && fs::read_to_string(&own).unwrap().contains("gust"));
        assert_eq!(fs::metadata(&own).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_typed_name_gets_its_extension() {
        let paths = [" a.obj ", "\"b.TOML\"", "c"].map(|it| typed_path(it, Some("toml")));
        assert_eq!(paths, ["a.obj.toml", "b.TOML", "c.toml"].map(PathBuf::from));
    }
}
