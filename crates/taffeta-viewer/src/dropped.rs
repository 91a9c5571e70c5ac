//! Turns a file dropped on the viewer into a scene.

use std::sync::mpsc::{Receiver, Sender, channel};

use eframe::egui;
use taffeta_scene::Scene;

type Outcome = Result<Scene, String>;

/// Files are read in the background, and their scenes wait here.
pub(crate) struct DroppedFiles {
    sender: Sender<Outcome>,
    scenes: Receiver<Outcome>,
}

impl DroppedFiles {
    pub fn new() -> Self {
        let (sender, scenes) = channel();
        Self { sender, scenes }
    }

    /// Starts reading what was dropped in this frame, and returns a scene that is ready.
    pub fn poll(&self, ctx: &egui::Context) -> Option<Outcome> {
        let files = ctx.input(|input| input.raw.dropped_files.clone());
        // A scene file may come with its models, and a model with its materials and textures.
        let scene_file = files
            .iter()
            .find(|file| file.path().extension().is_some_and(|e| e.eq_ignore_ascii_case("toml")));
        let model = files.iter().find(|file| taffeta_scene::is_mesh_file(file.path()));
        if let Some(file) = scene_file.or(model).or(files.first()).cloned() {
            let sender = self.sender.clone();

            #[cfg(not(target_family = "wasm"))]
            {
                let path = file.path().to_owned();
                std::thread::spawn(move || {
                    sender.send(Scene::open(path, &[]).map_err(|e| e.to_string())).is_ok()
                });
            }

            #[cfg(target_family = "wasm")]
            wasm_bindgen_futures::spawn_local(async move {
                let name = file.path().to_string_lossy();
                _ = sender.send(match file.bytes_async().await {
                    Ok(bytes) => Scene::from_bytes(&name, &bytes).map_err(|e| e.to_string()),
                    Err(cause) => Err(format!("cannot read {name}: {cause}")),
                });
            });
        }
        self.scenes.try_recv().ok()
    }
}
