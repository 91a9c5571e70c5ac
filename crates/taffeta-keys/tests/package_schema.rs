//! The schema from which the npm package makes its types and its checks.

use std::fs;

#[test]
fn the_npm_packages_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/keys.schema.json");
    let current = taffeta_keys::program::schema();
    if !fs::read_to_string(path).is_ok_and(|saved| saved.lines().eq(current.lines())) {
        fs::write(path, current).unwrap();
        panic!("web/keys.schema.json was out of date, and is now rewritten; commit it");
    }
}
