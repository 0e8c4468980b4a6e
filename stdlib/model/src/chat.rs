//! The Chat Completions wire format.

use serde_json::{Value, json};

use crate::error::excerpt;
use crate::exchange::Reply;
use crate::prompt::Prompt;
use crate::{Endpoint, Family, ModelError, schema};

pub(crate) const ROUTE: &str = "chat/completions";

pub(crate) fn request(endpoint: &Endpoint, prompt: &Prompt<'_>) -> Value {
    let system = (!prompt.instructions.is_empty()).then(|| json!({"role": "system", "content": prompt.instructions}));
    let user = json!({"role": "user", "content": content(endpoint.family, prompt)});
    let mut request = json!({"model": endpoint.name, "messages": Value::from_iter(system.into_iter().chain([user]))});
    let limit = if endpoint.family == Family::Gpt5 { "max_completion_tokens" } else { "max_tokens" };
    request[limit] = endpoint.most_reply_tokens.into();
    // Their reasoning models reject any temperature but the default.
    if !matches!(endpoint.family, Family::Gpt5 | Family::Claude) {
        request["temperature"] = 0.into();
    }
    if endpoint.family == Family::Qwen25Vl {
        request["vl_high_resolution_images"] = true.into();
    }
    if let Some(schema) = prompt.schema {
        request["response_format"] = json!({"type": "json_schema", "json_schema": schema::named(schema)});
    }
    request
}

fn content(family: Family, prompt: &Prompt<'_>) -> Value {
    if prompt.pictures.is_empty() {
        return prompt.text.into();
    }
    let pictures = prompt.pictures.iter().map(|picture| {
        let mut part = json!({"type": "image_url", "image_url": {"url": picture.data_url()}});
        if family == Family::Gpt5 {
            part["image_url"]["detail"] = "original".into();
        }
        part
    });
    pictures.chain((!prompt.text.is_empty()).then(|| json!({"type": "text", "text": prompt.text}))).collect()
}

pub(crate) fn read(body: &Value, family: Family) -> Reply {
    if !body["choices"].is_array() {
        return Reply::foreign(body);
    }
    let choice = &body["choices"][0];
    let message = &choice["message"];
    let mut text = text_of(&message["content"]);
    // In other families, what is in there is only a draft.
    if family == Family::Qwen3Vl && text.trim().is_empty() {
        text = text_of(&message["reasoning_content"]);
    }
    let refusal = text_of(&message["refusal"]);
    let flaw = match choice["finish_reason"].as_str() {
        _ if !refusal.is_empty() => Some(ModelError::Refused(excerpt(&refusal))),
        Some("content_filter" | "refusal" | "sensitive") => Some(ModelError::Refused(String::new())),
        Some("length" | "error" | "network_error" | "abort") => Some(ModelError::Truncated),
        _ => None,
    };
    let count = |name: &str| body["usage"][name].as_u64();
    // Gemini counts its thoughts only in the total.
    let rest_of_total =
        count("total_tokens").zip(count("prompt_tokens")).and_then(|(all, input)| all.checked_sub(input));
    Reply {
        text: text + &refusal,
        flaw,
        input_tokens: count("prompt_tokens"),
        output_tokens: count("completion_tokens").max(rest_of_total),
    }
}

fn text_of(content: &Value) -> String {
    match content {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}
