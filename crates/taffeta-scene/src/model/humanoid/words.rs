//! Reads the names that rigs give their joints.

use heck::ToSnakeCase;

use super::Side;

/// Joints with one of these steer or smooth others, or only mark an end.
const HELPERS: &[&str] = &[
    "control", "ctrl", "end", "fk", "helper", "ik", "mch", "nub", "org", "pole", "roll", "target",
    "twist",
];

/// The words of a joint's name, in lower case and without numbers.
#[derive(PartialEq)]
pub(super) struct Words(Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        let name = without_namespace(name).to_snake_case();
        let words = name.split(|letter: char| !letter.is_alphabetic());
        Self(words.filter(|word| !word.is_empty()).map(Into::into).collect())
    }

    /// A word may have its side written on, as in `lhand` and `leftfoot`.
    pub fn has(&self, any: &[&str]) -> bool {
        self.0.iter().any(|word| any.contains(&word.as_str()))
            || Side::BOTH.into_iter().any(|side| self.has_joined(side, any))
    }

    pub fn has_on(&self, side: Side, any: &[&str]) -> bool {
        let is_on_side = self.0.iter().any(|word| marks(side).contains(&word.as_str()));
        (is_on_side && self.has(any)) || self.has_joined(side, any)
    }

    pub fn is_helper(&self) -> bool {
        self.0.iter().any(|word| HELPERS.contains(&word.as_str()))
    }

    fn has_joined(&self, side: Side, any: &[&str]) -> bool {
        let rests = |word| marks(side).map(|mark| str::strip_prefix(word, mark));
        self.0.iter().flat_map(|word| rests(word)).flatten().any(|rest| any.contains(&rest))
    }
}

fn marks(side: Side) -> [&'static str; 2] {
    [["l", "left"], ["r", "right"]][side as usize]
}

/// Exporters put `mixamorig:` or `Armature|` in front, and some drop Mixamo's colon.
fn without_namespace(name: &str) -> &str {
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    name.strip_prefix("mixamorig").map_or(name, |rest| rest.trim_start_matches(char::is_numeric))
}

/// What stays of a joint's name from one file to another: its letters and digits, in lower case.
pub(in crate::model) fn plain_name(name: &str) -> String {
    crate::names::folded(without_namespace(name)).replace(|it: char| !it.is_alphanumeric(), "")
}
