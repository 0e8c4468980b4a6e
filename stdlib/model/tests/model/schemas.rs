use serde_json::json;
use truetap_model::{ErrorKind, Family, Question};

use crate::scripted::{Line, Scripted, assert_fails, plenty, question};

fn with_schema(required: &[&str]) -> Question {
    let properties = json!({"answer": {"type": "string"}, "evidence": {"type": "string"}});
    let schema =
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
    Question { schema: Some(schema), ..question() }
}

fn schemas_sent(server: &Scripted) -> Vec<bool> {
    server.requests().iter().map(|request| request.json["response_format"]["type"] == "json_schema").collect()
}

#[tokio::test]
async fn properties_go_in_the_required_order_and_strictly_only_if_all_are_required() {
    let server = Scripted::start([Line::says("{}")]).await;
    for (required, is_strict) in [(&["evidence", "answer"][..], true), (&["evidence"], false)] {
        server.model(Family::Generic).ask(&with_schema(required), &plenty()).await.answer.unwrap();
        let request = server.requests().pop().unwrap();
        assert!(request.text.contains(r#""properties":{"evidence":"#));
        assert_eq!(request.json["response_format"]["json_schema"]["strict"], is_strict);
    }
}

#[tokio::test]
async fn a_rejected_schema_moves_into_the_instructions_for_good() {
    for status in [400, 422] {
        let server = Scripted::start([Line::status(status, "no response_format"), Line::says("{}")]).await;
        let model = server.model(Family::Generic);
        for model in [model.clone(), model] {
            let exchange = model.ask(&with_schema(&[]), &plenty()).await;
            assert!(exchange.answer.is_ok() && exchange.prompt.contains("evidence"));
        }
        assert_eq!(schemas_sent(&server), [true, false, false]);
    }
}

#[tokio::test]
async fn a_rejection_for_another_cause_is_not_blamed_on_the_schema() {
    let server =
        Scripted::start([Line::status(400, "too long"), Line::status(400, "too long"), Line::says("{}")]).await;
    let model = server.model(Family::Generic);
    assert_fails(&model.ask(&with_schema(&[]), &plenty()).await.answer, ErrorKind::Setup, "too long");
    model.ask(&with_schema(&[]), &plenty()).await.answer.unwrap();
    assert_eq!(schemas_sent(&server), [true, false, true]);
}
