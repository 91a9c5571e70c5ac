//! From what the user has chosen or dropped to a document.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use eframe::egui::DroppedFile;
use taffeta_scene::Scene;

use crate::document::Document;
use crate::dropped;

pub(crate) enum Source {
    /// A built-in scene's name or, in a window, a file.
    Path(std::path::PathBuf),
    Dropped(Vec<Arc<dyn DroppedFile + Send + Sync>>),
}

/// What is left to do on the viewer's own thread. In a browser, that is all but reading the bytes.
type Rest = Box<dyn FnOnce() -> Result<Document, String> + Send>;

/// A source that is being read.
pub(crate) struct Opening(Receiver<Rest>);

impl Source {
    pub fn name(&self) -> String {
        let path = self.path();
        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }

    fn path(&self) -> &Path {
        match self {
            Self::Path(path) => path,
            Self::Dropped(files) => {
                dropped::main_file(files.iter().map(|file| file.path())).unwrap_or(Path::new(""))
            }
        }
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn start(self) -> Opening {
        let (sender, receiver) = channel::<Rest>();
        std::thread::spawn(move || {
            let overrides = match &self {
                Self::Path(_) => Vec::new(),
                Self::Dropped(files) => {
                    dropped::companions(self.path(), files.iter().map(|it| it.path()))
                }
            };
            let document = open(self.path(), &overrides);
            _ = sender.send(Box::new(|| document));
        });
        Opening(receiver)
    }

    #[cfg(target_family = "wasm")]
    pub fn start(self) -> Opening {
        let (sender, receiver) = channel::<Rest>();
        wasm_bindgen_futures::spawn_local(async move {
            _ = sender.send(match self {
                Self::Path(name) => Box::new(move || open(&name, &[])),
                Self::Dropped(files) => {
                    let bundle = read(&files).await;
                    Box::new(|| bundle?.open())
                }
            });
        });
        Opening(receiver)
    }
}

impl Opening {
    /// Nothing while it is still being read.
    pub fn finish(&self) -> Option<Result<Document, String>> {
        match self.0.try_recv() {
            Ok(rest) => Some(rest()),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err("the file's reader crashed".into())),
        }
    }
}

fn open(path: &Path, overrides: &[String]) -> Result<Document, String> {
    let scene = Scene::open(path, overrides).map_err(|error| error.to_string())?;
    Ok(Document::new(scene, None))
}

#[cfg(target_family = "wasm")]
async fn read(
    files: &[Arc<dyn DroppedFile + Send + Sync>],
) -> Result<crate::document::Bundle, String> {
    // A page has at most 4 GiB, and running out of it cannot be caught.
    let bytes: f64 = files.iter().filter_map(|file| Some(file.web_file()?.size())).sum();
    if bytes > f64::from(1 << 30) {
        return Err(format!("too large: {bytes} bytes of files, and a page opens at most 1 GiB"));
    }
    let mut contents = Vec::new();
    for file in files {
        let failed = |cause| format!("cannot read {}: {cause}", file.path().display());
        contents.push((file.path().to_owned(), file.bytes_async().await.map_err(failed)?));
    }
    Ok(contents.into_iter().collect())
}
