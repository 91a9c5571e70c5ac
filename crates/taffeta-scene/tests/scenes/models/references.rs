//! What a model refers to comes from local files and data URIs, or not at all.

use std::fs;
use std::io::ErrorKind::WouldBlock;
use std::net::TcpListener;
use std::path::Path;

use serde_json::json;
use taffeta_scene::{Error, ErrorKind, Model};

use super::builder::{File, SQUARE};
use super::fixture_bytes;
use crate::assert_says;

fn with_buffer_at(folder: &Path, uri: &str) -> Result<Model, Error> {
    let mut file = File::square();
    file.json["buffers"][0]["uri"] = uri.into();
    fs::write(folder.join("shape.gltf"), file.json.to_string()).unwrap();
    Model::open(folder.join("shape.gltf"))
}

#[test]
fn a_file_is_found_however_its_path_is_written() {
    let folder = tempfile::tempdir().unwrap();
    for (name, uri) in [
        ("été 1.bin", "%C3%A9t%C3%A9%201.bin"),
        ("été 1.bin", "été 1.bin"),
        ("100%25.bin", "100%25.bin"),
        ("data.bin", r"C:\Users\somebody\data.bin"),
    ] {
        fs::write(folder.path().join(name), File::square().binary).unwrap();
        let model = with_buffer_at(folder.path(), uri).unwrap();
        assert_eq!(model.mesh().positions, SQUARE);
        assert_eq!(model.files(), ["shape.gltf", name].map(|name| folder.path().join(name)));
    }
}

#[test]
fn any_other_uri_is_refused_by_name_and_not_fetched() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.bin"), File::square().binary).unwrap();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let address = server.local_addr().unwrap();
    for start in ["http://", "HTTPS://", "ftp://", "file://", "//", r"\\", "%2F%2F"] {
        let uri = format!("{start}{address}/a.bin");
        let error = with_buffer_at(folder.path(), &uri).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::RemoteReference { .. }), "{error}");
        assert_says(&error, &["shape.gltf", &uri]);
        let obj = folder.path().join("a.obj");
        fs::write(&obj, format!("mtllib {uri}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")).unwrap();
        assert!(Model::open(obj).unwrap().warnings()[0].contains(&format!("`{uri}` is refused")));
    }
    assert_eq!(server.accept().unwrap_err().kind(), WouldBlock);
}

#[test]
fn a_buffer_that_cannot_be_had_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("folder.bin")).unwrap();
    fs::write(folder.path().join("short.bin"), [0; 5]).unwrap();
    for (uri, phrases) in [
        ("absent.bin", &["absent.bin", "cannot read"]),
        ("folder.bin", &["folder.bin", "not a regular file"]),
        ("short.bin", &["claims 56 bytes", "there are 5"]),
        ("data:;base64,*", &["data URI", "damaged"]),
    ] {
        let error = with_buffer_at(folder.path(), uri).unwrap_err();
        assert_says(&error, &["shape.gltf: buffers[0]: "]);
        assert_says(&error, phrases);
    }
}

#[test]
fn bytes_alone_say_what_they_lack_and_read_no_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.bin"), File::square().binary).unwrap();
    with_buffer_at(folder.path(), "a.bin").unwrap();
    let path = folder.path().join("shape.gltf");
    let error = Model::from_bytes(path.to_str().unwrap(), &fs::read(&path).unwrap()).unwrap_err();
    assert_says(&error, &["a.bin", "without its folder"]);
}

#[test]
fn a_texture_that_cannot_be_had_is_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("huge.png"), fixture_bytes("claims-16000-pixels.png")).unwrap();
    fs::write(folder.path().join("notes.png"), "no picture").unwrap();
    for (uri, cause) in
        [("absent.png", "cannot read"), ("huge.png", "too short"), ("notes.png", "PNG or JPEG")]
    {
        let mut file = File::square();
        file.json["images"] = json!([{"uri": uri}]);
        file.json["textures"] = json!([{"source": 0}]);
        file.json["materials"] =
            json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        file.primitive()["material"] = 0.into();
        fs::write(folder.path().join("a.glb"), file.glb()).unwrap();
        fs::write(folder.path().join("a.mtl"), format!("newmtl m\nmap_Kd {uri}")).unwrap();
        fs::write(
            folder.path().join("a.obj"),
            "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3",
        )
        .unwrap();
        for name in ["a.glb", "a.obj"] {
            let model = Model::open(folder.path().join(name)).unwrap();
            assert_eq!(model.appearance().unwrap().materials[0].texture, None);
            let [warning] = model.warnings() else { panic!("{:?}", model.warnings()) };
            assert!([name, uri, cause].iter().all(|phrase| warning.contains(phrase)), "{warning}");
        }
    }
}
