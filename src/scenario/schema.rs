//! The JSON Schema that editors check a scenario against.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Map, Value};

use super::file::ScenarioFile;
use crate::input::any_case;

/// In the draft that most editors read.
pub(crate) fn schema() -> Value {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(as_in_toml));
    let mut schema = settings.into_generator().into_root_schema_for::<ScenarioFile>().to_value();
    let table = &mut schema["definitions"]["BehaviorTable"];
    table["patternProperties"] = keys_in_any_case(&table["properties"]).into();
    schema
}

/// Takes out null, which TOML does not have, and adds the other spelling of `behavior`.
fn as_in_toml(schema: &mut schemars::Schema) {
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|kind| kind != "null");
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
    if let Some(Value::Object(keys)) = schema.get_mut("properties")
        && let Some(behavior) = keys.get("behavior").cloned()
    {
        keys.insert("behaviour".into(), behavior);
    }
}

fn keys_in_any_case(properties: &Value) -> Map<String, Value> {
    let keys = properties.as_object().into_iter().flatten();
    keys.map(|(key, value)| (format!("^{}$", any_case(key)), value.clone())).collect()
}
