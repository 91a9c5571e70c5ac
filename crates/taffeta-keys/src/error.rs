//! Why keys were refused. Each language puts the cause into its own words.

use std::fmt;

use serde::de::{self, Unexpected};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    /// The keys and the places in lists that lead to the value to blame, outermost first.
    pub path: Vec<String>,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("expected {expected}, found {found}")]
    Mismatch { expected: String, found: String },
    #[error("unknown key")]
    UnknownKey { known: Vec<&'static str> },
    #[error("it selects nothing: {0}")]
    EmptyPin(String),
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Engine(taffeta::Error),
}

impl Error {
    pub fn invalid(cause: impl Into<String>) -> Self {
        Cause::Invalid(cause.into()).into()
    }

    pub fn mismatch(expected: impl fmt::Display, found: impl fmt::Display) -> Self {
        let found = excerpt(&found.to_string());
        Cause::Mismatch { expected: expected.to_string(), found }.into()
    }

    /// Puts `parent` in front of the path, which so grows as the error travels outward.
    pub fn under(mut self, parent: impl fmt::Display) -> Self {
        self.path.insert(0, parent.to_string());
        self
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { path: Vec::new(), cause }
    }
}

impl From<taffeta::Error> for Error {
    fn from(error: taffeta::Error) -> Self {
        Cause::Engine(error).into()
    }
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::invalid(cause.to_string())
    }

    fn invalid_type(found: Unexpected, expected: &dyn de::Expected) -> Self {
        match found {
            Unexpected::Seq => Self::mismatch(expected, "a list"),
            Unexpected::Map => Self::mismatch(expected, "a table"),
            other => Self::mismatch(expected, other),
        }
    }

    fn missing_field(key: &'static str) -> Self {
        Self::invalid(format!("the key `{key}` is missing"))
    }

    fn unknown_field(_: &str, known: &'static [&'static str]) -> Self {
        Cause::UnknownKey { known: known.into() }.into()
    }
}

/// Blames a key for the error of a result.
pub(crate) trait Under<T> {
    fn under(self, key: impl fmt::Display) -> Result<T>;
}

impl<T, E: Into<Error>> Under<T> for std::result::Result<T, E> {
    fn under(self, key: impl fmt::Display) -> Result<T> {
        self.map_err(|error| error.into().under(key))
    }
}

pub fn positive(value: f32, unit: &str) -> Result<f32> {
    if value > 0.0 { Ok(value) } else { Err(Error::mismatch(format!("more than 0{unit}"), value)) }
}

pub fn not_negative(value: f32, unit: &str) -> Result<f32> {
    if value >= 0.0 { Ok(value) } else { Err(Error::mismatch(format!("0{unit} or more"), value)) }
}

/// Refuses the first of the keys that is given, since it would silently do nothing.
pub fn refuse_given(keys: &[(&str, bool)], reason: &str) -> Result<()> {
    match keys.iter().find(|(_, given)| *given) {
        Some((key, _)) => Err(Error::invalid(reason).under(key)),
        None => Ok(()),
    }
}

/// Text from a file, made short and safe enough for a terminal.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let printable = text.chars().map(|c| if c.is_control() { '?' } else { c });
    let ellipsis = text.chars().nth(LONGEST).map(|_| '…');
    printable.take(LONGEST).chain(ellipsis).collect()
}

/// Why a key is refused on other cloth.
pub const FOR_WORN_CLOTH: &str = "this key is for cloth that is `worn_by` a character";
