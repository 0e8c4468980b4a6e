//! The wire format of OpenAI's Responses API.

use serde_json::{Value, json};

use crate::error::excerpt;
use crate::exchange::Reply;
use crate::prompt::Prompt;
use crate::sizing::SentPicture;
use crate::{Endpoint, ModelError, schema};

pub(crate) const ROUTE: &str = "responses";

pub(crate) fn is_preview(endpoint: &Endpoint) -> bool {
    endpoint.name.to_lowercase().contains("preview")
}

pub(crate) fn request(endpoint: &Endpoint, prompt: &Prompt<'_>) -> Value {
    let mut request = json!({
        "model": endpoint.name,
        "input": [user_message(endpoint, prompt.text, prompt.pictures)],
        "max_output_tokens": endpoint.most_reply_tokens,
    });
    if !prompt.instructions.is_empty() {
        request["instructions"] = prompt.instructions.as_str().into();
    }
    if is_preview(endpoint) {
        request["truncation"] = "auto".into();
    }
    if let Some(schema) = prompt.schema {
        request["text"] = json!({"format": schema::named(schema)});
        request["text"]["format"]["type"] = "json_schema".into();
    }
    request
}

pub(crate) fn user_message(endpoint: &Endpoint, text: &str, pictures: &[SentPicture]) -> Value {
    let detail = if is_preview(endpoint) { "high" } else { "original" };
    let pictures =
        pictures.iter().map(|it| json!({"type": "input_image", "image_url": it.data_url(), "detail": detail}));
    let text = (!text.is_empty()).then(|| json!({"type": "input_text", "text": text}));
    json!({"role": "user", "content": Value::from_iter(pictures.chain(text))})
}

pub(crate) fn items<'a>(list: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    list.as_array().into_iter().flatten().filter(move |item| item["type"] == kind)
}

pub(crate) fn read(body: &Value) -> Reply {
    if !body["output"].is_array() {
        return Reply::foreign(body);
    }
    let said = |kind, field: &str| {
        let messages = items(&body["output"], "message").filter(|message| message["phase"] != "commentary");
        let parts = messages.flat_map(|message| items(&message["content"], kind));
        parts.filter_map(|part| part[field].as_str()).collect::<Vec<_>>().join("\n")
    };
    let refusal = said("refusal", "refusal");
    let flaw = if !refusal.is_empty() || body["incomplete_details"]["reason"] == "content_filter" {
        Some(ModelError::Refused(excerpt(&refusal)))
    } else {
        body["status"].as_str().is_some_and(|status| status != "completed").then_some(ModelError::Truncated)
    };
    Reply {
        text: said("output_text", "text") + &refusal,
        flaw,
        input_tokens: body["usage"]["input_tokens"].as_u64(),
        output_tokens: body["usage"]["output_tokens"].as_u64(),
    }
}
