//! Turns each crate's errors into Python's own exceptions.

use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{PyIndexError, PyRuntimeError, PyTypeError, PyValueError};
use taffeta_keys::Cause;
use taffeta_scene::ErrorKind;

pub type Result<T> = std::result::Result<T, Error>;

pub struct Error(PyErr);

impl Error {
    pub fn value(message: impl Into<String>) -> Self {
        Self(PyValueError::new_err(message.into()))
    }

    pub fn runtime(message: impl Into<String>) -> Self {
        Self(PyRuntimeError::new_err(message.into()))
    }

    fn of_engine(cause: &taffeta::Error, message: String) -> Self {
        use taffeta::Error::{DeviceLost, Gpu, IndexOutOfRange, NoAdapter};
        match cause {
            NoAdapter { .. } | DeviceLost { .. } | Gpu { .. } => Self::runtime(message),
            IndexOutOfRange { .. } => Self(PyIndexError::new_err(message)),
            _ => Self::value(message),
        }
    }

    fn of_system(cause: &io::Error, message: String) -> Self {
        Self(io::Error::new(cause.kind(), message).into())
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<taffeta::Error> for Error {
    fn from(error: taffeta::Error) -> Self {
        Self::of_engine(&error, error.to_string())
    }
}

impl From<taffeta_keys::Error> for Error {
    fn from(error: taffeta_keys::Error) -> Self {
        let message = format!("{}: {error}", error.path.join("."));
        match &error.cause {
            Cause::Engine(cause) => Self::of_engine(cause, message),
            Cause::UnknownKey { known } => {
                Self(PyTypeError::new_err(format!("{message}; choose from {}", known.join(", "))))
            }
            _ => Self::value(message),
        }
    }
}

impl From<taffeta_scene::Error> for Error {
    fn from(error: taffeta_scene::Error) -> Self {
        let (message, mut kind) = (error.to_string(), error.kind());
        while let ErrorKind::Mesh(inner) = kind {
            kind = inner.kind();
        }
        match kind {
            ErrorKind::Read(cause) => Self::of_system(cause, message),
            ErrorKind::Engine(cause) => Self::of_engine(cause, message),
            _ => Self::value(message),
        }
    }
}

/// Of a bake.
impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        let error = match error.downcast::<PyErr>() {
            Ok(raised) => return Self(raised),
            Err(other) => other,
        };
        let message = format!("{error:#}");
        match (error.downcast_ref(), error.downcast_ref()) {
            (Some(cause), _) => Self::of_engine(cause, message),
            (_, Some(cause)) => Self::of_system(cause, message),
            _ => Self::value(message),
        }
    }
}
