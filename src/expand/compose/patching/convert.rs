//! The transform from one type to another.

use serde::Deserialize;
use serde_json::Value;

use super::transform::Error;
use crate::expand::compose::json;
use crate::quantity::quantity;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Convert {
    to_type: Type,
    format: Option<Format>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Type {
    String,
    Bool,
    #[serde(alias = "int")]
    Int64,
    Float64,
    Object,
    Array,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    None,
    Quantity,
    Json,
}

impl Convert {
    pub fn apply(&self, input: Value) -> Result<Value, Error> {
        let from = match &input {
            Value::String(_) => Type::String,
            Value::Bool(_) => Type::Bool,
            Value::Number(number) if number.is_f64() => Type::Float64,
            Value::Number(_) => Type::Int64,
            _ => return Err(Error::wants("a single value", &input)),
        };
        let (text, truth) = (json::text(&input), input.as_bool());
        let number = input.as_f64().or(truth.map(f64::from)).unwrap_or_default();
        let parsed = |noun, value: Option<Value>| value.ok_or_else(|| Error::wants(noun, &input));
        match (from, self.to_type, self.format.unwrap_or(Format::None)) {
            (from, to, _) if from == to => Ok(input),
            (Type::String, Type::Int64, Format::None) => {
                parsed("a whole number", text.parse::<i64>().ok().map(Value::from))
            }
            (Type::String, Type::Float64, Format::None) => {
                parsed("a number", text.parse::<f64>().ok().map(Value::from))
            }
            (Type::String, Type::Bool, Format::None) => parsed("true or false", boolean(text)),
            (Type::String, Type::Float64, Format::Quantity) => {
                parsed("a quantity", quantity(text).map(Value::from))
            }
            (Type::String, Type::Object, Format::Json) => {
                parsed("a JSON object", serde_json::from_str(text).ok().filter(Value::is_object))
            }
            (Type::String, Type::Array, Format::Json) => {
                parsed("a JSON array", serde_json::from_str(text).ok().filter(Value::is_array))
            }
            (Type::Float64, Type::String, Format::None) => Ok(number.to_string().into()),
            (_, Type::String, Format::None) => Ok(input.to_string().into()),
            (_, Type::Bool, Format::None) => Ok((number == 1.0).into()),
            (_, Type::Int64, Format::None) => Ok((number as i64).into()),
            (_, Type::Float64, Format::None) => Ok(number.into()),
            (from, to, _) => Err(Error::refused(
                format!("no conversion leads from {from:?} to {to:?} in this format")
                    .to_lowercase(),
                "use `format: json` from text to an object or an array, and `quantity` from text to float64",
            )),
        }
    }
}

fn boolean(text: &str) -> Option<Value> {
    match text {
        "1" | "t" | "T" | "true" | "TRUE" | "True" => Some(true.into()),
        "0" | "f" | "F" | "false" | "FALSE" | "False" => Some(false.into()),
        _ => None,
    }
}
