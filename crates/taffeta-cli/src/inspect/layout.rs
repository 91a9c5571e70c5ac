//! Lays out the lists of a report.

use std::fmt::{self, Formatter};

const LINE_WIDTH: usize = 100;
const LABEL_WIDTH: usize = 16;

pub fn table<'a>(
    f: &mut Formatter,
    label: &str,
    rows: impl Iterator<Item = (&'a String, String)> + Clone,
) -> fmt::Result {
    let longest = rows.clone().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let width = longest.min(LINE_WIDTH / 2);
    section(f, label, &Vec::from_iter(rows.map(|(name, facts)| format!("{name:width$}  {facts}"))))
}

/// The lines hold a file's text, which must not steer the terminal.
pub fn section(f: &mut Formatter, label: &str, lines: &[String]) -> fmt::Result {
    for (number, line) in lines.iter().enumerate() {
        let (gap, label) = if number == 0 { ("\n", label) } else { ("", "") };
        writeln!(f, "{gap}{label:LABEL_WIDTH$}{}", line.replace(char::is_control, "?"))?;
    }
    Ok(())
}
