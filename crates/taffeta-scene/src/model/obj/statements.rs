//! Splits the text of an OBJ or an MTL into statements.

use crate::error::Result;

/// A backslash before one of these joins no lines. It ends a name, as it can in Shift JIS.
const KEYWORDS: &[&str] = &[
    "v", "vt", "vn", "f", "l", "p", "o", "g", "s", "usemtl", "mtllib", "newmtl", "Ka", "Kd", "Ks",
    "Ns", "map_Kd", "map_d",
];

/// Calls `read` with each statement's line, its first word and the rest of it.
pub(super) fn each(
    text: &str,
    mut read: impl FnMut(usize, &str, &str) -> Result<()>,
) -> Result<()> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    // Files that were joined keep their byte-order marks.
    let lines = lines.map(|line| without_comment(line.trim_start_matches('\u{feff}')));
    let mut lines = (1..).zip(lines).peekable();
    let mut joined = String::new();
    while let Some((number, mut statement)) = lines.next() {
        joined.clear();
        while let Some(start) = statement.strip_suffix('\\')
            && let Some((_, next)) = lines.next_if(|next| !KEYWORDS.contains(&first_word(next.1).0))
        {
            joined.extend([start, " "]);
            statement = next;
        }
        if !joined.is_empty() {
            joined.push_str(statement);
            statement = joined.trim();
        }
        let (keyword, rest) = first_word(statement.strip_suffix(" \\").unwrap_or(statement));
        read(number, keyword, rest).map_err(|error| error.on_line(number))?;
    }
    Ok(())
}

pub(super) fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

fn without_comment(line: &str) -> &str {
    let Some((code, _)) = line.split_once('#') else { return line.trim() };
    match first_word(code.trim()).0 {
        // Exporters write names such as `Material #25` as they are.
        "o" | "g" | "usemtl" | "mtllib" | "newmtl" | "map_Kd" => {
            line.split_once(" # ").map_or(line, |(code, _)| code).trim()
        }
        _ => code.trim(),
    }
}
