//! The shape that `query` is given: a type's name or an example, in any maps and lists.

use serde_json::{Map, Value, json};

use super::{number_in, object};

const DEEPEST: usize = 8;

pub fn schema_of_shape(shape: &Value) -> Result<Value, String> {
    schema_at(shape, 0)
}

fn schema_at(shape: &Value, depth: usize) -> Result<Value, String> {
    let of_type = |name: &str| Ok(json!({ "type": name }));
    match shape {
        _ if depth > DEEPEST => Err(format!("query's shape is nested past the limit of {DEEPEST}")),
        Value::String(name) => match name.trim().to_lowercase().as_str() {
            "number" | "float" => of_type("number"),
            "integer" | "int" => of_type("integer"),
            "boolean" | "bool" => of_type("boolean"),
            _ => of_type("string"),
        },
        Value::Number(_) => of_type("number"),
        Value::Bool(_) => of_type("boolean"),
        Value::Array(items) if !items.is_empty() => {
            Ok(json!({ "type": "array", "items": schema_at(&items[0], depth + 1)? }))
        }
        Value::Object(fields) if !fields.is_empty() => {
            let fields = fields.iter().map(|(key, shape)| Ok((key, schema_at(shape, depth + 1)?)));
            Ok(object(fields.collect::<Result<Vec<_>, String>>()?))
        }
        _ => Err(r#"query's shape is such as "text", "number", ["text"] or #{ name: "text", price: 0 }"#.to_owned()),
    }
}

/// The value with only what the schema asks for; `None` if it lacks some of that.
pub(super) fn fitted(value: &Value, schema: &Value) -> Option<Value> {
    let whole = |number: f64| (number.fract() == 0.0 && number.abs() < 1e15).then(|| Value::from(number as i64));
    match (schema["type"].as_str()?, value) {
        ("string", Value::String(_)) | ("boolean", Value::Bool(_)) => Some(value.clone()),
        ("string", Value::Number(number)) => Some(number.to_string().into()),
        ("integer", _) => whole(number_in(value)?),
        ("number", _) => number_in(value).filter(|it| it.is_finite()).map(|it| whole(it).unwrap_or(it.into())),
        ("array", Value::Array(items)) => items.iter().map(|item| fitted(item, &schema["items"])).collect(),
        ("object", Value::Object(given)) => {
            let fields = schema["properties"].as_object()?.iter();
            let fields = fields.map(|(key, schema)| Some((key.clone(), fitted(given.get(key)?, schema)?)));
            fields.collect::<Option<Map<_, _>>>().map(Value::Object)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_fitted_to_its_shape_or_refused() {
        let schema = schema_of_shape(&json!([{ "name": "text", "price": 0, "count": "int" }])).unwrap();
        let fit = |value| fitted(&value, &schema);
        let given = json!([{ "name": 7, "price": "1.5", "count": 2.0, "more": true }]);
        assert_eq!(fit(given), Some(json!([{ "name": "7", "price": 1.5, "count": 2 }])));
        assert_eq!(fit(json!([{ "name": "a", "price": "dear", "count": 1 }])), None);
        assert_eq!(fit(json!([{ "name": "a", "price": 1, "count": 1.5 }])), None);
        assert_eq!(fit(json!([{ "name": "a" }])), None);
        assert!(schema_of_shape(&json!({ "rows": [] })).is_err());
    }
}
