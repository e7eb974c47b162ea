//! Rust's errors as Python's exceptions.

use std::path::Path;

use bestpath::{Error, Role};
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyOverflowError, PyRuntimeError, PyValueError};

pub fn raise(error: impl Into<Error>) -> PyErr {
    raise_about("", &error.into())
}

/// `subject` goes before the message.
pub fn raise_about(subject: &str, error: &Error) -> PyErr {
    let advice = match error {
        Error::WithinClearance { role: Role::Start, .. } => {
            "; choose another start, or lower the clearance (or_nearest moves only the end)"
        }
        Error::WithinClearance { .. } => {
            "; lower the clearance, or go as near as possible with or_nearest=True"
        }
        _ => "",
    };
    let message = format!("{subject}{error}{advice}");
    match error {
        Error::Overflow => PyOverflowError::new_err(message),
        Error::OutOfMemory { .. } | Error::TooLarge { .. } | Error::TooManyStates(_) => {
            PyMemoryError::new_err(message)
        }
        Error::Internal(_) => PyRuntimeError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

pub fn to_exception(error: bestpath_io::Error) -> PyErr {
    raise_for_file(None, error)
}

pub fn raise_for_file(file: Option<&Path>, error: bestpath_io::Error) -> PyErr {
    use bestpath_io::Error::{Grid, In, Read, Write};
    if let In { file, cause } = error {
        return raise_for_file(Some(&file), *cause);
    }
    let subject = file.map_or(String::new(), |file| format!("{}: ", file.display()));
    match &error {
        Grid(error) => raise_about(&subject, error),
        // Python picks the subclass, such as FileNotFoundError, from the number.
        Read(cause) | Write { cause, .. } if cause.raw_os_error().is_some() => {
            let (number, name) = (cause.raw_os_error(), file.map(|file| file.as_os_str().to_owned()));
            #[cfg(windows)]
            return PyOSError::new_err((number, cause.to_string(), name, number));
            #[cfg(not(windows))]
            PyOSError::new_err((number, cause.to_string(), name))
        }
        Write { cause, .. } => std::io::Error::new(cause.kind(), error.to_string()).into(),
        _ => PyValueError::new_err(format!("{subject}{error}")),
    }
}
