//! WGSL modules, and linking a kernel out of them.
//!
//! A WGSL file says what it uses with lines such as `import surface::shared;`. The path names
//! another WGSL file under `src` or, after `host::`, a Rust module whose function `wgsl` declares
//! the structs and constants that the host shares. `wgsl!(surface::shared)` is a file with all its
//! imports. They share one namespace.
//!
//! A buffer is declared without `@group` or `@binding`. Linking keeps what an entry point reaches,
//! and numbers its buffers, which the host then gives by name.
//!
//! WESL does not fit here. At build time it could not see what Rust declares, and at run time its
//! parser would be part of every web page.

use litemap::LiteMap;

include!(concat!(env!("OUT_DIR"), "/wgsl.rs"));
pub(crate) use wgsl;

/// A WGSL module with its imports.
#[derive(Clone, Copy)]
pub(crate) struct Shader {
    pub files: &'static [usize],
    pub declared: &'static [fn() -> String],
}

impl Shader {
    pub fn text(self) -> String {
        let mut text = String::from_iter(self.declared.iter().map(|declare| declare()));
        text.extend(self.files.iter().map(|&file| FILES[file]));
        text
    }
}

/// An entry point with all that it needs.
pub(super) struct Linked {
    pub source: String,
    /// In the order of their bindings.
    pub buffers: Vec<String>,
}

pub(super) fn link(text: &str, entry_point: &str) -> Linked {
    let all = declarations(text);
    let (mut reached, mut open) = (LiteMap::new_vec(), vec![entry_point]);
    while let Some(name) = open.pop() {
        if reached.insert(name, ()).is_none() {
            open.extend(all.iter().filter(|it| it.name() == name).flat_map(Declaration::uses));
        }
    }
    let mut linked = Linked { source: String::new(), buffers: Vec::new() };
    for declaration in all.iter().filter(|it| reached.contains_key(it.name())) {
        if let ["var", "<", "storage" | "uniform", ..] = declaration.tokens[..] {
            linked.source += &format!("@group(0) @binding({}) ", linked.buffers.len());
            linked.buffers.push(declaration.name().to_owned());
        }
        linked.source.extend([declaration.text, "\n"]);
    }
    linked.source = with_plain_loads(linked.source);
    linked
}

/// Takes `atomic` off each counter and buffer that a kernel only loads. On Direct3D, naga writes an atomic load
/// as a read-modify-write, for which all invocations would queue.
fn with_plain_loads(text: String) -> String {
    const LOAD: &str = "atomicLoad(&";
    let loads = Vec::from_iter(text.match_indices(LOAD).map(|(at, _)| {
        let name = name_of_place(&text[at + LOAD.len() - 1..]);
        (at, name)
    }));
    let is_only_loaded = |name: &str| {
        // A name that is only `&` is that of a pointer, which could be to anything.
        let whole_words = text.split(name).skip(1).filter(|rest| !rest.starts_with(is_in_word));
        name.len() > 1 && whole_words.count() == loads.iter().filter(|load| load.1 == name).count()
    };
    let mut source = text.clone();
    let mut plain = Vec::new();
    for &(at, name) in loads.iter().rev().filter(|load| is_only_loaded(load.1)) {
        source.replace_range(at..at + LOAD.len(), "(");
        plain.push(&name[1..]);
    }
    for name in plain {
        for (outer, scalar) in [("", "u32"), ("", "i32"), ("array<", "u32"), ("array<", "i32")] {
            for before in [" ", "\n"] {
                let start = format!("{before}{name}: {outer}");
                source = source
                    .replace(&format!("{start}atomic<{scalar}>"), &format!("{start}{scalar}"));
            }
        }
    }
    source
}

/// The last field in the place that the text starts with, as `.field`, or else its variable, as `&variable`.
fn name_of_place(text: &str) -> &str {
    let (mut start, mut depth) = (0, 0);
    for (at, letter) in text.char_indices() {
        depth += i32::from(matches!(letter, '(' | '[')) - i32::from(matches!(letter, ')' | ']'));
        match (depth, letter) {
            (..0, _) => break,
            (0, '.') => start = at,
            _ => {}
        }
    }
    let length = text[start + 1..].find(|letter| !is_in_word(letter)).unwrap_or(0);
    &text[start..=start + length]
}

/// A function, struct, constant or variable of a module.
struct Declaration<'a> {
    text: &'a str,
    /// Words, and single marks.
    tokens: Vec<&'a str>,
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Of text without comments.
fn declarations(text: &str) -> Vec<Declaration<'_>> {
    let (mut all, mut tokens, mut depth) = (Vec::new(), Vec::new(), 0);
    let mut rest = text.trim_start();
    let mut start = rest;
    while !rest.is_empty() {
        let token = &rest[..rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()).max(1)];
        rest = rest[token.len()..].trim_start();
        tokens.push(token);
        depth += i32::from(token == "{") - i32::from(token == "}");
        if depth == 0 && matches!(token, ";" | "}") {
            let text = start[..start.len() - rest.len()].trim_end();
            all.push(Declaration { text, tokens: std::mem::take(&mut tokens) });
            start = rest;
        }
    }
    all
}

impl<'a> Declaration<'a> {
    fn name(&self) -> &'a str {
        let name = self.tokens.windows(2).find_map(|pair| match *pair {
            ["fn" | "struct" | "const", name] | [name, ":"] => Some(name),
            _ => None,
        });
        name.unwrap_or_default()
    }

    /// The names that it takes from the module. A local hides a variable in the whole function.
    fn uses(&self) -> Vec<&'a str> {
        let (mut locals, mut called, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for three in self.tokens.windows(3) {
            match *three {
                [".", ..] => {}
                ["case", name, _] | [_, name, "("] => called.push(name),
                ["let" | "var", name, _] | [_, name, ":"] => locals.push(name),
                [_, name, _] => others.push(name),
                _ => {}
            }
        }
        others.retain(|name| name.starts_with(is_in_word) && !locals.contains(name));
        [called, others].concat()
    }
}

#[test]
fn a_kernel_gets_the_buffers_that_it_reaches_and_none_that_it_only_seems_to_name() {
    let text = "
        struct Pair { field: u32 }
        const FIRST = 0u;
        var<storage, read> field: array<u32>;
        var<storage, read> local: array<u32>;
        var<storage, read> parameter: array<u32>;
        var<uniform> pair: Pair;
        var<storage, read> elsewhere: array<u32>;
        var<storage, read_write> result: array<u32>;
        fn twice(parameter: u32) -> u32 { let local = parameter; return 2u * local; }
        fn other() -> u32 { return elsewhere[0]; }
        @compute @workgroup_size(1)
        fn main() { switch pair.field { case FIRST: { result[0] = twice(1u); } default: {} } }";
    let Linked { source, buffers } = link(text, "main");
    assert_eq!(buffers, ["pair", "result"]);
    assert!(source.contains("@binding(1) var<storage, read_write> result"), "{source}");
    assert_eq!(naga::front::wgsl::parse_str(&source).unwrap().functions.len(), 1);
}

#[test]
fn only_what_a_kernel_changes_stays_atomic() {
    let text = "
        struct Counts { seen: atomic<u32>, added: atomic<u32>, sides: array<atomic<i32>, 2> }
        var<storage, read_write> counts: Counts;
        var<storage, read_write> table: array<atomic<u32>>;
        var<storage, read_write> sums: array<atomic<u32>>;
        @compute @workgroup_size(1)
        fn main() {
            atomicAdd(&counts.added, atomicLoad(&counts.added) + atomicLoad(&counts.seen));
            let own = &counts;
            atomicAdd(&sums[atomicLoad(&(*own).sides[(1)])], atomicLoad(&sums[atomicLoad(&table[1])]));
        }";
    let source = link(text, "main").source;
    assert!(source.contains("seen: u32") && source.contains("table: array<u32>"), "{source}");
    assert!(source.contains("sides: array<i32, 2>"), "{source}");
    assert_eq!(source.matches("atomicLoad").count(), 2);
    naga::front::wgsl::parse_str(&source).unwrap();
}
