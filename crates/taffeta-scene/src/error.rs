//! What went wrong, and where.

use std::collections::HashSet;
use std::fmt;

use taffeta_keys::Cause;
pub(crate) use taffeta_keys::excerpt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a scene or a mesh was refused. It displays as `file:line: key: cause`.
#[derive(Debug)]
pub struct Error {
    file: String,
    line: Option<usize>,
    key: Option<String>,
    kind: Box<ErrorKind>,
    /// Shown in place of the kind's own words, where more is known than the kind holds.
    wording: Option<String>,
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file cannot be read.
    #[error("cannot read the file: {0}")]
    Read(std::io::Error),
    /// The name is neither a built-in scene nor a file.
    #[error(
        "there is no such file or built-in scene; a file needs its extension, and the nearest built-in is `{nearest}`"
    )]
    #[non_exhaustive]
    UnknownScene {
        /// The built-in scene with the most similar name.
        nearest: &'static str,
    },
    /// The text is not TOML, OBJ or glTF, or an override is not `KEY=VALUE`.
    #[error("{0}")]
    Syntax(String),
    /// The scene file's `version` is missing, or is not one that this release reads.
    #[error("{0}")]
    Version(String),
    /// The key is not part of the format.
    #[error("unknown key; the nearest known one is `{nearest}`")]
    #[non_exhaustive]
    UnknownKey {
        /// The most similar key that may stand in the same table.
        nearest: &'static str,
    },
    /// A model has nothing of that name.
    #[error("there is no {what} `{name}`; {}", suggestion(what, nearest.as_deref()))]
    #[non_exhaustive]
    UnknownName {
        /// What was looked for, such as a part, a material, a joint or a clip.
        what: &'static str,
        /// The name that was given.
        name: String,
        /// The most similar name of that kind, if the model has any.
        nearest: Option<String>,
    },
    /// A model refers to something that is neither a local file nor a data URI.
    #[error("`{uri}` is refused: references are read from local paths and data URIs only")]
    #[non_exhaustive]
    RemoteReference {
        /// The start of the reference.
        uri: String,
    },
    /// A file that was opened as a model has clips, and no surface.
    #[error("it has animation, and no surface; give it to a [[character]] as its `animation`")]
    OnlyAnimation,
    /// The file needs a feature that this release lacks.
    #[error("{0} is not supported yet")]
    Unsupported(&'static str),
    /// A value is missing, has the wrong type or range, or contradicts another.
    #[error("{0}")]
    InvalidValue(String),
    /// The file is past a limit of size.
    #[error("too large: {size} {unit}, and the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What is counted.
        unit: &'static str,
        /// How many there are, at least.
        size: u64,
        /// How many there may be.
        limit: u64,
    },
    /// A model that the scene names, or a file that a model refers to, was refused.
    #[error("{0}")]
    Mesh(Error),
    /// The engine refused what the scene describes.
    #[error("{0}")]
    Engine(taffeta::Error),
}

impl Error {
    /// The cause.
    #[doc(hidden)]
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    /// The file, or the name of the built-in scene.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line in the file, counted from 1, where one is to blame.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The key to blame, written as an override would name it: `cloth.0.fabric`. In a glTF, it is
    /// the item to blame: `accessors[3]`.
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        ErrorKind::InvalidValue(cause.into()).into()
    }

    pub(crate) fn syntax(cause: impl Into<String>) -> Self {
        ErrorKind::Syntax(cause.into()).into()
    }

    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file = file.to_string();
        self
    }

    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    pub(crate) fn worded(mut self, wording: String) -> Self {
        self.wording = Some(wording);
        self
    }

    /// Blames an item of one of a glTF's lists, unless something within it has the blame already.
    pub(crate) fn about(mut self, list: &str, index: impl fmt::Display) -> Self {
        self.key.get_or_insert_with(|| format!("{list}[{index}]"));
        self
    }

    /// Puts `parent` in front of the key, so that a key's path grows as the error travels outward.
    pub(crate) fn under(mut self, parent: impl fmt::Display) -> Self {
        self.key = Some(match self.key {
            Some(key) => format!("{parent}.{key}"),
            None => parent.to_string(),
        });
        self
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { file: String::new(), line: None, key: None, kind: Box::new(kind), wording: None }
    }
}

impl From<taffeta::Error> for Error {
    fn from(error: taffeta::Error) -> Self {
        ErrorKind::Engine(error).into()
    }
}

impl From<taffeta_keys::Error> for Error {
    fn from(taffeta_keys::Error { path, cause }: taffeta_keys::Error) -> Self {
        let kind = match cause {
            Cause::Engine(error) => ErrorKind::Engine(error),
            Cause::UnknownKey { known } => {
                ErrorKind::UnknownKey { nearest: nearest(path.last().map_or("", |it| it), known) }
            }
            other => ErrorKind::InvalidValue(other.to_string()),
        };
        path.iter().rev().fold(kind.into(), Self::under)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: ", self.file)?,
            None if self.file.is_empty() => {}
            None => write!(f, "{}: ", self.file)?,
        }
        if let Some(key) = &self.key {
            write!(f, "{}: ", excerpt(key))?;
        }
        match &self.wording {
            Some(wording) => f.write_str(wording),
            None => write!(f, "{}", self.kind),
        }
    }
}

impl std::error::Error for Error {}

/// Blames a key for the error of a result.
pub(crate) trait Under<T> {
    fn under(self, key: impl fmt::Display) -> Result<T>;
}

impl<T, E: Into<Error>> Under<T> for std::result::Result<T, E> {
    fn under(self, key: impl fmt::Display) -> Result<T> {
        self.map_err(|error| error.into().under(key))
    }
}

/// The known word that is most like `word`.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> &'a str {
    let word = excerpt(word).to_lowercase();
    let rated = known.into_iter().map(|name| {
        let known = excerpt(name).to_lowercase();
        let likeness = strsim::jaro_winkler(&word, &known)
            + strsim::normalized_damerau_levenshtein(&word, &known);
        // `cape` is more likely `Knight_Cape` than `cap`.
        let is_a_word_of_it = known.split(|c: char| !c.is_alphanumeric()).any(|one| one == word);
        (likeness + f64::from(u8::from(is_a_word_of_it)), name)
    });
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map_or("", |(_, name)| name)
}

/// Whether `word` may have been meant as `known`.
pub(crate) fn is_near(word: &str, known: &str) -> bool {
    let [word, known] = [word, known].map(|it| excerpt(it.trim()).to_lowercase());
    let holds = |whole: &str, part: &str| part.len() > 2 && whole.contains(part);
    strsim::normalized_damerau_levenshtein(&word, &known) >= 0.5
        || strsim::jaro_winkler(&word, &known) >= 0.85
        || holds(&word, &known)
        || holds(&known, &word)
}

pub(crate) fn choices<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    format!("choose from {}", listed(names))
}

/// Each name once, and no more than a screenful.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 100;
    let mut seen = HashSet::new();
    let mut names = names.into_iter().filter(|name| !name.is_empty() && seen.insert(*name));
    let listed = Vec::from_iter(names.by_ref().take(MOST).map(excerpt)).join(", ");
    match names.count() {
        0 => listed,
        more => format!("{listed}, and {more} more"),
    }
}

/// The error for a `name` that is none of the `known` ones of its kind.
pub(crate) fn unknown_name<'a>(
    what: &'static str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Error {
    let known: Vec<&str> = known.into_iter().filter(|known| !known.is_empty()).collect();
    let nearest = Some(excerpt(nearest(name, known.iter().copied()))).filter(|it| !it.is_empty());
    let is_far = nearest.as_ref().is_some_and(|nearest| !is_near(name, nearest));
    let error = Error::from(ErrorKind::UnknownName { what, name: excerpt(name), nearest });
    if is_far {
        return error.worded(format!("there is no {what} `{}`; {}", excerpt(name), choices(known)));
    }
    error
}

fn suggestion(what: &str, nearest: Option<&str>) -> String {
    match nearest {
        Some(nearest) => format!("the nearest is `{nearest}`"),
        None => format!("the model has no named {what}"),
    }
}
