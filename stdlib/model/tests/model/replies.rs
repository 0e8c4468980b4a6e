use serde_json::{Value, json};
use truetap_model::{ErrorKind, Family, ModelError};

use crate::scripted::{Line, Scripted, answer_to, assert_fails, message, plenty, question};

async fn read_all<'a>(family: Family, texts: impl Iterator<Item = &'a str>) -> Vec<Result<Value, ModelError>> {
    let lines: Vec<_> = texts.map(Line::says).collect();
    let (count, model) = (lines.len(), Scripted::start(lines).await.model(family));
    let mut answers = Vec::new();
    for _ in 0..count {
        answers.push(model.ask(&question(), &plenty()).await.answer.map(|answer| answer.json));
    }
    answers
}

async fn assert_read(family: Family, cases: &[(&str, Value)]) {
    for (answer, (text, json)) in read_all(family, cases.iter().map(|case| case.0)).await.into_iter().zip(cases) {
        assert_eq!(answer.as_ref().map_err(ToString::to_string), Ok(json), "{text}");
    }
}

async fn assert_no_answer(family: Family, cases: &[(&str, &str)]) {
    for (answer, (_, words)) in read_all(family, cases.iter().map(|case| case.0)).await.iter().zip(cases) {
        assert_fails(answer, ErrorKind::NoAnswer, words);
    }
}

#[tokio::test]
async fn json_is_found_and_read_tolerantly() {
    let texts = [
        r#"{"seen": "yes"}"#,
        "```json\n{\"seen\": \"yes\"}\n```",
        r#"Here's what I found [1] in {the cart}: {"seen": "yes"} That's all."#,
        r#"<think>Perhaps {"seen": "no"</think>{"seen": "yes"}"#,
        r#"<thought>{"seen": "no"}</thought> {"seen": "yes"}"#,
        r#"Perhaps {"seen": "no"}</think>{"seen": "yes"}"#,
        "{seen: 'yes',}",
        "{ // it's there }\n \"seen\": /* { */ \"yes\" }",
        r#"[{"seen": "yes"}]"#,
        r#"<|begin_of_box|>{"seen": "yes"}<|end_of_box|>"#,
        r#"{"seen": "yes"}, that is, {seen: 'yes'}"#,
    ];
    assert_read(Family::Generic, &texts.map(|text| (text, json!({"seen": "yes"})))).await;
}

#[tokio::test]
async fn small_slips_are_mended_and_strings_are_left_alone() {
    let cases = [
        ("{\"text\": \"一\n(2 3)\"}", json!({"text": "一\n(2 3)"})),
        (r#"{"box": [1 2 3 4]}"#, json!({"box": "[1 2 3 4]"})),
        (r#"{"box": <bbox>1 2 3 4</bbox>}"#, json!({"box": "<bbox>1 2 3 4</bbox>"})),
        (r#"{"box": (1, 2)}"#, json!({"box": "(1, 2)"})),
        (r#"{"text": "</think>{a: 1} \" http://x"}"#, json!({"text": "</think>{a: 1} \" http://x"})),
    ];
    assert_read(Family::Doubao, &cases).await;
}

#[tokio::test]
async fn what_is_not_one_whole_object_is_no_answer() {
    let deep = format!("{{a: {}{}}}", "[".repeat(50_000), "]".repeat(50_000));
    let cases = [
        (" \n", "empty"),
        ("The cart is at the\ntop right.", "prose, not JSON: The cart is at the top right."),
        ("[1, 2, 3, 4]", "prose"),
        (r#"{"seen": "yes""#, "truncated"),
        (r#"{"seen": "ye}"#, "truncated"),
        (r#"{"first": {"seen": "yes"}, "second"#, "truncated"),
        (r#"{"seen": "no", "text": "</think>{seen: 'yes'}"#, "truncated"),
        (r#"[{"seen": "yes"},"#, "truncated"),
        (r#"{"seen": "yes"} No, wait: {"#, "truncated"),
        (r#"<think>{"seen": "yes"}"#, "truncated"),
        (r#"{"seen": "yes"} or {"seen": "no"}"#, "more than one"),
        (r#"[{"seen": "yes"}, {"seen": "no"}]"#, "more than one"),
        (r#"{"seen": "no", "seen": "yes"}"#, "twice"),
        (r#"{"seen": yes}"#, "can't be read"),
        (&deep, "too deep"),
    ];
    assert_no_answer(Family::Generic, &cases).await;
}

#[tokio::test]
async fn ui_tars_actions_become_json() {
    let cases = [
        (
            "Thought: It's on top.\nAction: click(start_box='<|box_start|>(100,200)<|box_end|>')",
            json!({"thought": "It's on top.", "action": "click", "box": [100, 200]}),
        ),
        (
            "Action: scroll(point='<point>1 2</point>', direction=\"down\")",
            json!({"thought": "", "action": "scroll", "box": [1, 2], "direction": "down"}),
        ),
        (
            "Thought: 拖 Action: drag(start_box='[1,2,3,4]', end_box='(5,6)')",
            json!({"thought": "拖", "action": "drag", "box": [1, 2, 3, 4], "end_box": [5, 6]}),
        ),
        (
            r"Action: type(content='it\'s {a: 1} f(x)\n')",
            json!({"thought": "", "action": "type", "content": "it's {a: 1} f(x)\n"}),
        ),
        ("Action: wait()", json!({"thought": "", "action": "wait"})),
        (r#"{"text": "Action: wait()"}"#, json!({"text": "Action: wait()"})),
    ];
    assert_read(Family::UiTars, &cases).await;
    let flawed = [
        ("Action: click(start_box='(100,2", "truncated"),
        ("Action: click(start_box='(1,2)')\n\nclick(start_box='(3,4)')", "more than one"),
        ("Action: click(somewhere)", "can't be read"),
        ("Thought: I can't see it.", "prose"),
    ];
    assert_no_answer(Family::UiTars15, &flawed).await;
}

#[tokio::test]
async fn a_reply_that_was_stopped_is_no_answer_though_it_parses() {
    for (choice, words) in [
        (json!({"message": {"content": "{}"}, "finish_reason": "length"}), "truncated"),
        (json!({"message": {"content": "{}"}, "finish_reason": "content_filter"}), "refused"),
        (json!({"message": {"content": "{}"}, "finish_reason": "refusal"}), "refused"),
        (json!({"message": {"content": null, "refusal": "Not this."}}), "refused to answer: Not this."),
    ] {
        assert_fails(&answer_to(Family::Generic, Line::choice(choice)).await, ErrorKind::NoAnswer, words);
    }
    let refusal = json!({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]});
    for (body, words) in [
        (json!({"status": "incomplete", "output": [message("{}")]}), "truncated"),
        (json!({"status": "completed", "output": [refusal]}), "refused to answer: No."),
    ] {
        assert_fails(&answer_to(Family::ComputerUse, Line::status(200, body)).await, ErrorKind::NoAnswer, words);
    }
}

#[tokio::test]
async fn only_qwen3_may_answer_in_its_reasoning() {
    let line = |content: Value| Line::choice(json!({"message": {"content": content, "reasoning_content": "{a: 1}"}}));
    assert_eq!(answer_to(Family::Qwen3Vl, line(json!(""))).await.unwrap().json, json!({"a": 1}));
    let parts = json!([{"type": "text", "text": "{a: 2}"}]);
    assert_eq!(answer_to(Family::Qwen3Vl, line(parts)).await.unwrap().json, json!({"a": 2}));
    assert_fails(&answer_to(Family::Doubao, line(json!(null))).await, ErrorKind::NoAnswer, "empty");
}
