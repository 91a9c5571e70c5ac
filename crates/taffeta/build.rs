//! Gathers the WGSL modules of `src`, for the macro `wgsl!`. `src/gpu/link.rs` describes them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

struct Module {
    imports: Vec<String>,
    /// Without comments and indentation, which a web page would have to download.
    code: String,
}

impl Module {
    fn parse(text: &str) -> Self {
        let mut module = Self { imports: Vec::new(), code: String::new() };
        for line in text.lines().filter_map(|line| line.split("//").next()).map(str::trim) {
            match line.strip_prefix("import ") {
                Some(path) => module.imports.push(path.trim_end_matches(';').to_owned()),
                None if line.is_empty() => {}
                None => module.code.extend([line, "\n"]),
            }
        }
        module
    }
}

/// By their paths, as Rust would write them.
type Modules = BTreeMap<String, Module>;

fn read_folder(folder: &Path, prefix: &str, modules: &mut Modules) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let file = entry?.path();
        let path = format!("{prefix}{}", file.file_stem().unwrap_or_default().display());
        if file.is_dir() {
            read_folder(&file, &format!("{path}::"), modules)?;
        } else if file.extension().is_some_and(|extension| extension == "wgsl") {
            modules.insert(path, Module::parse(&fs::read_to_string(file)?));
        }
    }
    Ok(())
}

/// Adds a module and all that it imports, however indirectly.
fn gather<'a>(path: &'a str, modules: &'a Modules, found: &mut BTreeSet<&'a str>) {
    if found.insert(path) {
        let imports = modules.get(path).into_iter().flat_map(|module| &module.imports);
        imports.for_each(|import| gather(import, modules, found));
    }
}

fn macro_rule(path: &str, modules: &Modules) -> String {
    let mut found = BTreeSet::new();
    gather(path, modules, &mut found);
    let (mut files, mut declared) = (Vec::new(), String::new());
    for path in found {
        match path.strip_prefix("host::") {
            Some(module) => declared += &format!("$crate::{module}::wgsl, "),
            None => {
                let number = modules.keys().position(|file| file == path);
                files.push(number.unwrap_or_else(|| panic!("no WGSL file is `{path}`")));
            }
        }
    }
    format!(
        "({path}) => {{ $crate::gpu::Shader {{ files: &{files:?}, declared: &[{declared}] }} }};\n"
    )
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    let mut modules = Modules::new();
    read_folder(Path::new("src"), "", &mut modules)?;
    let files = Vec::from_iter(modules.values().map(|module| &module.code));
    let rules = String::from_iter(modules.keys().map(|path| macro_rule(path, &modules)));
    let rust = format!("static FILES: &[&str] = &{files:?};\nmacro_rules! wgsl {{\n{rules}}}\n");
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("wgsl.rs"), rust)
}
