//! File names with a place for the frame's number: `cape_####.obj`, or `cape_%04d.obj`.

use std::ffi::OsStr;

/// A file name with a place for a number.
pub struct Numbering {
    before: String,
    digits: usize,
    after: String,
}

impl Numbering {
    /// `None` for a plain name. A lone `#` or `%d` counts only right before the extension, so that
    /// `take#2.obj` is plain.
    pub fn of(name: &OsStr) -> Option<Self> {
        let name = name.to_str()?;
        let extension = name.rfind('.')?;
        name.char_indices().find_map(|(start, _)| {
            let (length, digits) = mark(&name[start..])?;
            let end = start + length;
            let (before, after) = (name[..start].into(), name[end..].into());
            (digits > 1 || end == extension).then_some(Self { before, digits, after })
        })
    }

    /// That of a frame.
    pub fn name(&self, frame: u64) -> String {
        let Self { before, digits, after } = self;
        format!("{before}{frame:0digits$}{after}")
    }

    /// A name for the sequence as a whole.
    pub fn common_name(&self) -> String {
        format!("{}frames{}", self.before, self.after)
    }
}

/// The length of the mark that starts this text, and the digits that it asks for.
fn mark(text: &str) -> Option<(usize, usize)> {
    match *text.as_bytes() {
        [b'#', ..] => Some(text.bytes().take_while(|&byte| byte == b'#').count()).map(|n| (n, n)),
        [b'%', b'd', ..] => Some((2, 1)),
        [b'%', b'0', digits @ b'1'..=b'9', b'd', ..] => Some((4, usize::from(digits - b'0'))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Numbering;

    #[test]
    fn only_clear_marks_make_a_sequence() {
        let twelfth = |name: &str| Numbering::of(name.as_ref()).map(|marks| marks.name(12));
        for (name, expected) in [
            ("é_####.obj", "é_0012.obj"),
            ("a.%03d.OBJ", "a.012.OBJ"),
            ("#1 ### b.obj", "#1 012 b.obj"),
            ("a#.obj", "a12.obj"),
            ("%d.obj", "12.obj"),
        ] {
            assert_eq!(twelfth(name).as_deref(), Some(expected));
        }
        for plain in ["a.obj", "take#2.obj", "100%denim.obj", "red%20dress.obj"] {
            assert_eq!(twelfth(plain), None);
        }
    }
}
