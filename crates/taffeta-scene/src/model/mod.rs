//! What a model file holds, in one form for all formats.

mod animation;
mod cache;
#[cfg(not(target_family = "wasm"))]
mod fbx;
mod figure;
mod gltf;
mod humanoid;
mod nodes;
mod obj;
mod paint;
mod parts;
mod polygon;
mod references;
mod rig;
mod units;

use std::path::{Path, PathBuf};

use taffeta::Mesh;
use taffeta_render::Cut;

pub use animation::{Animation, JointMatch};
pub(crate) use cache::Recording;
pub use parts::Part;
pub use rig::JointPlace;
pub use units::{Unit, UpAxis};

use crate::error::{Error, ErrorKind};
use crate::source::Format;
use crate::store::{self, Disk, Store};
use crate::{limits, source};
use paint::Paint;
use references::References;
use rig::Rig;

const WHITE: [f32; 4] = [1.0; 4];

/// ufbx is written in C, which the browser's build has no compiler for.
#[cfg(target_family = "wasm")]
mod fbx {
    pub(super) use read as read_rig;

    pub(super) fn read<T>(_: &[u8], _: &mut super::References) -> crate::error::Result<T> {
        Err(super::Error::invalid(
            "a browser cannot read FBX; open it with the `taffeta` command, or export it as GLB",
        ))
    }
}

fn only_animation() -> Error {
    ErrorKind::OnlyAnimation.into()
}

/// The contents of an OBJ, glTF, GLB, VRM or FBX file: one mesh, and names for the parts of it.
///
/// ```
/// use taffeta_scene::{Model, Unit, UpAxis};
///
/// let obj = b"v 0 0 0\nv 100 0 0\nv 0 0 100\nv 0 100 0\no cape\nf 1 2 3\no clasp\nf 1 2 4";
/// let model = Model::from_bytes("outfit.obj", obj)?.converted(Unit::Centimetres, UpAxis::Z);
/// let cape = model.select(&["cape"], &[])?;
/// assert_eq!(cape.mesh().positions, [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
/// # Ok::<(), taffeta_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    file: String,
    mesh: Mesh,
    /// For each triangle, if the format has polygons.
    cuts: Vec<Cut>,
    colors: Option<Vec<[f32; 4]>>,
    /// Whether the colours are meant to be seen, and not only to mark vertices.
    shows_colors: bool,
    paints: Vec<Paint>,
    /// Each triangle's place among the paints, if there are any.
    paint_of: Vec<u32>,
    rig: Option<Rig>,
    parts: Vec<Part>,
    /// Further names that parts answer to, which would only clutter a list.
    aliases: Vec<Part>,
    /// The triangles of each material, under its name.
    painted: Vec<Part>,
    /// The vertices of OBJ's points and lines, which parts index into.
    loose: Vec<u32>,
    /// The edges of OBJ's lines, or what is yet to be sewn of a pattern.
    lines: Vec<[u32; 2]>,
    files: Vec<PathBuf>,
    warnings: Vec<String>,
}

impl Model {
    /// Reads a file, and the local files that it refers to.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_from(&Disk, path.as_ref())
    }

    pub(crate) fn open_from(store: &dyn Store, path: &Path) -> Result<Self, Error> {
        let mut model = store::read(store, path, &limits::MESH_FILE)
            .and_then(|bytes| Self::read(path, &bytes, References::new(store, path.parent())))
            .map_err(|error| error.in_file(path.display()))?;
        model.files.insert(0, path.into());
        Ok(model)
    }

    /// Reads an OBJ for its lines.
    pub(crate) fn open_lines(store: &dyn Store, path: &Path) -> Result<Self, Error> {
        let read = |bytes: Vec<u8>| {
            source::refuse_pointer(&bytes)?;
            if !matches!(Format::of(path), Some(Format::Obj) | None) {
                return Err(ErrorKind::Unsupported("a file of strands other than OBJ").into());
            }
            obj::read_lines(&bytes, &mut References::new(store, None))
        };
        let model = store::read(store, path, &limits::MESH_FILE).and_then(read);
        let file = path.display().to_string();
        Ok(Self {
            files: vec![path.into()],
            file: file.clone(),
            ..model.map_err(|error| error.in_file(file))?
        })
    }

    /// Reads a file that is already in memory, and no other. `file_name` tells its format.
    pub fn from_bytes(file_name: &str, bytes: &[u8]) -> Result<Self, Error> {
        Self::read(Path::new(file_name), bytes, References::new(&Disk, None))
            .map_err(|error| error.in_file(file_name))
    }

    fn read(path: &Path, bytes: &[u8], mut references: References) -> Result<Self, Error> {
        source::refuse_pointer(bytes)?;
        let mut model = match Format::of(path) {
            Some(Format::Gltf) => gltf::read(bytes, &mut references)?,
            Some(Format::Fbx) => fbx::read(bytes, &mut references)?,
            Some(Format::Bvh) => return Err(only_animation()),
            Some(Format::Other) => {
                let others = "a mesh format other than OBJ, glTF, GLB, VRM and FBX";
                return Err(ErrorKind::Unsupported(others).into());
            }
            Some(Format::Obj) | None => obj::read(bytes, &mut references)?,
        };
        model.file = path.display().to_string();
        (model.files, model.warnings) = references.finish(&model.file);
        Ok(model)
    }

    pub(crate) fn new(mesh: Mesh) -> Self {
        Self {
            file: String::new(),
            mesh,
            cuts: Vec::new(),
            colors: None,
            shows_colors: true,
            paints: Vec::new(),
            paint_of: Vec::new(),
            rig: None,
            parts: Vec::new(),
            aliases: Vec::new(),
            painted: Vec::new(),
            loose: Vec::new(),
            lines: Vec::new(),
            files: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Each list may end early, at the last triangle or vertex that has a value.
    fn set_attributes(&mut self, mut uvs: Vec<[[f32; 2]; 3]>, mut colors: Vec<[f32; 4]>) {
        if !uvs.is_empty() {
            uvs.resize(self.mesh.triangles.len(), Default::default());
            self.mesh.uvs = Some(uvs);
        }
        if !colors.is_empty() {
            colors.resize(self.mesh.positions.len(), WHITE);
            self.colors = Some(colors);
        }
    }

    /// Every part as one mesh, with the vertices in the file's order. A file's nodes follow one
    /// another depth first, and stand as the file saved them.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Empty if all its faces are triangles.
    pub(crate) fn cuts(&self) -> &[Cut] {
        if self.cuts.iter().any(|cut| cut.corners > 3) { &self.cuts } else { &[] }
    }

    pub(crate) fn lines(&self) -> &[[u32; 2]] {
        &self.lines
    }

    /// Gives up all but the [`mesh`](Self::mesh).
    pub fn into_mesh(self) -> Mesh {
        self.mesh
    }

    /// The objects and groups of an OBJ, which may overlap, or the nodes that have a mesh.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Each vertex's displayed sRGB colour and alpha, from 0 to 1, if the file has any. A vertex
    /// without one is white.
    pub fn colors(&self) -> Option<&[[f32; 4]]> {
        self.colors.as_deref()
    }

    /// Every file that was read: the model's own, then its buffers, materials and textures.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What was left out, such as a missing texture. Each is one sentence that names the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
