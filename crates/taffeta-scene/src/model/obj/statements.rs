//! Splits the text of an OBJ or an MTL into statements.

use crate::error::Result;

/// Calls `read` with each statement's line, its first word and the rest of it.
pub(super) fn each(
    text: &str,
    mut read: impl FnMut(usize, &str, &str) -> Result<()>,
) -> Result<()> {
    let mut lines = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    let mut joined = String::new();
    while let Some((number, line)) = lines.next() {
        let mut statement = without_comment(line);
        if statement.ends_with('\\') {
            joined.clear();
            while let Some(start) = statement.strip_suffix('\\') {
                joined.extend([start, " "]);
                statement = lines.next().map_or("", |(_, line)| without_comment(line));
            }
            joined.push_str(statement);
            statement = joined.trim();
        }
        let (keyword, rest) = first_word(statement);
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
