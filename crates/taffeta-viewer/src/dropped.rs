//! What files that come together are to each other.

use std::path::Path;

use taffeta_scene::{is_animation_file, is_mesh_file, is_pattern_file};

/// A scene file may come with its models, a pattern with its body, and a model with its materials
/// and textures.
pub(crate) fn main_file<'a>(files: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
    let is_scene = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    files.min_by_key(|path| {
        (!is_scene(path), !is_pattern_file(path), !is_mesh_file(path), is_animation_file(path))
    })
}

/// The override by which a pattern is sewn around the model that came with it, or a model plays the
/// animation files that did.
pub(crate) fn companions<'a>(main: &Path, files: impl Iterator<Item = &'a Path>) -> Vec<String> {
    if is_pattern_file(main) {
        let body = files.filter(|path| is_mesh_file(path)).find_map(Path::to_str);
        return Vec::from_iter(
            body.map(|body| format!("collider.0.mesh={}", toml_edit::Value::from(body))),
        );
    }
    let names = files.filter(|path| is_animation_file(path)).filter_map(Path::to_str);
    let names = toml_edit::Array::from_iter(names);
    let is_played = is_mesh_file(main) && !names.is_empty();
    Vec::from_iter(is_played.then(|| format!("character.0.animation={names}")))
}
