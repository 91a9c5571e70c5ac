//! Python's values and NumPy's arrays, for the reader of keys.

use std::rc::Rc;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyInt, PyMapping, PySequence, PyString};
use serde::de::DeserializeOwned;
use taffeta::interop::at_most;
use taffeta_keys::{Error, Result, Value, View};

/// Of one array or list. A broadcast array or a range can be far larger than its memory.
const MOST_NUMBERS: u64 = 1 << 24;

/// `name` is what errors call the value.
pub fn read<T: DeserializeOwned>(value: &Bound<'_, PyAny>, name: &str) -> Result<T> {
    taffeta_keys::read(Given::Object(value.clone())).map_err(|error| error.under(name))
}

#[derive(Clone)]
enum Given<'py> {
    Object(Bound<'py, PyAny>),
    /// An array whose shape does not matter.
    Flat(Bound<'py, PyAny>),
    /// What is left of an array after `depth` indices, from its number `first` on.
    Part {
        array: Rc<Array>,
        depth: u8,
        first: u32,
    },
}

struct Array {
    shape: Vec<usize>,
    numbers: Vec<f64>,
    is_boolean: bool,
}

impl Value for Given<'_> {
    fn view(&self) -> Result<View<Self>> {
        match self {
            Self::Object(object) | Self::Flat(object) => {
                let is_flat = matches!(self, Self::Flat(_));
                view_of(object, is_flat)
                    .unwrap_or_else(|cause| Err(Error::invalid(cause.to_string())))
            }
            Self::Part { array, depth, first } => view_of_part(array, *depth, *first),
        }
    }

    fn written(&self) -> String {
        let shaped = |shape: &[usize]| match shape {
            [length] => format!("an array of shape ({length},)"),
            _ => format!("an array of shape {shape:?}").replace('[', "(").replace(']', ")"),
        };
        match self {
            Self::Object(object) | Self::Flat(object) => {
                match object.getattr("shape").and_then(|shape| shape.extract::<Vec<usize>>()) {
                    Ok(shape) if !shape.is_empty() => shaped(&shape),
                    _ => format!("{object:?}"),
                }
            }
            Self::Part { array, depth, first } if usize::from(*depth) == array.shape.len() => {
                let number = array.numbers[*first as usize];
                let item = if array.is_boolean { "a boolean".into() } else { number.to_string() };
                format!("{item} in {}", shaped(&array.shape))
            }
            Self::Part { array, .. } => format!("a row of {}", shaped(&array.shape)),
        }
    }
}

/// The outer error is one that the object itself raised.
fn view_of<'py>(object: &Bound<'py, PyAny>, is_flat: bool) -> PyResult<Result<View<Given<'py>>>> {
    Ok(Ok(if let Ok(flag) = object.cast::<PyBool>() {
        View::Flag(flag.is_true())
    } else if object.is_instance_of::<PyInt>() {
        View::Integer(object.extract()?)
    } else if object.is_instance_of::<PyFloat>() {
        return Ok(number(object.extract()?));
    } else if object.is_instance_of::<PyString>() {
        View::Text(object.extract()?)
    } else if object.hasattr("__array__")? {
        return Ok(copy_of(object, is_flat)?.and_then(|it| view_of_part(&Rc::new(it), 0, 0)));
    } else if let Ok(table) = object.cast::<PyMapping>() {
        let mut entries = Vec::new();
        for item in table.items()? {
            let (key, value): (String, Bound<'py, PyAny>) = item.extract()?;
            // A mesh's colours are declared flat, since a vertex may have three or four.
            let given = if key == "colors" { Given::Flat } else { Given::Object };
            entries.extend((!value.is_none()).then(|| (key, given(value))));
        }
        View::Table(entries)
    } else if let Ok(items) = object.cast::<PySequence>() {
        if let Err(error) = at_most("the items of a list", items.len()? as u64, MOST_NUMBERS) {
            return Ok(Err(error.into()));
        }
        View::List(items.try_iter()?.map(|item| item.map(Given::Object)).collect::<PyResult<_>>()?)
    } else {
        View::Other(if object.is_none() { "None" } else { "an object of another kind" })
    }))
}

fn copy_of(object: &Bound<'_, PyAny>, is_flat: bool) -> PyResult<Result<Array>> {
    let array = object.py().import("numpy")?.call_method1("asarray", (object,))?;
    let (shape, dtype): (Vec<usize>, _) =
        (array.getattr("shape")?.extract()?, array.getattr("dtype")?);
    let kind: char = dtype.getattr("kind")?.extract()?;
    if !"biuf".contains(kind) {
        return Ok(Err(Error::mismatch("real numbers", format!("an array of {dtype}"))));
    }
    // Empty rows count too.
    let size = shape.iter().fold(1u64, |size, &side| size.saturating_mul(side.max(1) as u64));
    if let Err(error) = at_most("the numbers of an array", size, MOST_NUMBERS) {
        return Ok(Err(error.into()));
    }
    let bytes = array.call_method1("astype", ("float64",))?.call_method0("tobytes")?;
    let numbers: Vec<f64> = bytemuck::pod_collect_to_vec(bytes.cast::<PyBytes>()?.as_bytes());
    let shape = if is_flat { vec![numbers.len()] } else { shape };
    Ok(Ok(Array { shape, numbers, is_boolean: kind == 'b' }))
}

fn view_of_part<'py>(array: &Rc<Array>, depth: u8, first: u32) -> Result<View<Given<'py>>> {
    match &array.shape[depth.into()..] {
        [] if array.is_boolean => Ok(View::Flag(array.numbers[first as usize] != 0.0)),
        [] => number(array.numbers[first as usize]),
        [length, inner @ ..] => {
            let stride: usize = inner.iter().product();
            let part = |index| Given::Part {
                array: Rc::clone(array),
                depth: depth + 1,
                first: first + (index * stride) as u32,
            };
            Ok(View::List((0..*length).map(part).collect()))
        }
    }
}

/// Some keys may be infinite, and the engine refuses the others.
fn number<V>(number: f64) -> Result<View<V>> {
    if number.is_nan() { Err(Error::mismatch("a number", "NaN")) } else { Ok(View::Number(number)) }
}
