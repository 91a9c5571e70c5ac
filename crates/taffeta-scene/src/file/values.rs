//! TOML values, for the reader of keys. Every number in a scene file is finite.

use taffeta_keys::{Error, Result, View};
use toml::Value;

#[derive(Clone, Copy)]
pub(super) struct Toml<'a>(pub &'a Value);

impl taffeta_keys::Value for Toml<'_> {
    fn view(&self) -> Result<View<Self>> {
        Ok(match self.0 {
            Value::Boolean(flag) => View::Flag(*flag),
            Value::Integer(number) => View::Integer(*number),
            Value::Float(number) if (*number as f32).is_finite() => View::Number(*number),
            Value::Float(number) => {
                return Err(Error::mismatch(
                    "a finite number within ±3.4e38",
                    format!("{number:e}"),
                ));
            }
            Value::String(text) => View::Text(text.clone()),
            Value::Datetime(_) => View::Other("a date"),
            Value::Array(items) => View::List(items.iter().map(Self).collect()),
            Value::Table(table) => {
                View::Table(table.iter().map(|(key, value)| (key.clone(), Self(value))).collect())
            }
        })
    }

    fn written(&self) -> String {
        self.0.to_string()
    }
}
