use serde_json::{Value, json};
use truetap_model::{Budget, Computer, Endpoint, ErrorKind, Family, Limits, Model, Move, Turn};

use crate::scripted::{Line, Scripted, assert_fails, message, plenty, screen};

fn call(id: &str, actions: Value) -> Line {
    let call = json!({"type": "computer_call", "call_id": format!("call-{id}"), "actions": actions});
    Line::response(id, json!([{"type": "reasoning"}, call]))
}

fn computer(server: &Scripted, name: &str) -> Computer {
    let endpoint = Endpoint { family: Family::ComputerUse, ..Endpoint::new(server.url.clone(), name) };
    Model::new(endpoint).unwrap().computer("Be careful.".to_owned(), "Buy a kettle.".to_owned())
}

#[tokio::test]
async fn the_loop_answers_each_call_until_a_message() {
    let lines = [call("r1", json!([{"type": "screenshot"}])), Line::response("r2", json!([message("Bought.")]))];
    let server = Scripted::start(lines).await;
    let (mut computer, screen) = (computer(&server, "gpt-5.4"), screen(200, 100));
    let (exchange, turn) = computer.next(&screen, None, &plenty()).await;
    assert_eq!((exchange.answer.unwrap().json, turn), (json!({}), Some(Turn::Moves(vec![Move::Look]))));
    assert_eq!((exchange.reply.as_str(), exchange.input_tokens), (r#"{"type":"screenshot"}"#, 100));
    let (_, turn) = computer.next(&screen, Some("Nothing changed.".to_owned()), &plenty()).await;
    assert_eq!(turn, Some(Turn::Finished("Bought.".to_owned())));
    computer.next(&screen, Some("The cart is empty.".to_owned()), &plenty()).await;

    let requests = server.requests();
    let [first, second, third] = [0, 1, 2].map(|index| &requests[index].json);
    for request in &requests {
        assert_eq!(request.target, "/v1/responses");
        assert_eq!(request.json["tools"], json!([{"type": "computer"}]));
        assert_eq!(request.json["instructions"], "Be careful.");
    }
    assert!(first["previous_response_id"].is_null());
    assert_eq!(first["input"][0]["content"][1]["text"], "Buy a kettle.");
    assert_eq!(second["previous_response_id"], "r1");
    assert_eq!(second["input"][0]["type"], "computer_call_output");
    assert_eq!(second["input"][0]["call_id"], "call-r1");
    assert_eq!(second["input"][0]["output"]["type"], "computer_screenshot");
    assert_eq!(second["input"][1]["content"], json!([{"type": "input_text", "text": "Nothing changed."}]));
    assert_eq!(third["previous_response_id"], "r2");
    assert_eq!(third["input"][0]["content"], json!([{"type": "input_text", "text": "The cart is empty."}]));
}

#[tokio::test]
async fn moves_are_in_pixels_of_the_original_screen() {
    let actions = json!([
        {"type": "click", "button": "left", "x": 10, "y": 20, "keys": null},
        {"type": "double_click", "x": 10, "y": 20},
        {"type": "move", "x": 0, "y": 0},
        {"type": "scroll", "x": 10, "y": 20, "scroll_x": -5, "scroll_y": 300},
        {"type": "drag", "path": [{"x": 1, "y": 2}, {"x": 9, "y": 9}, {"x": 3, "y": 4}]},
        {"type": "type", "text": "kettle"},
        {"type": "keypress", "keys": ["CTRL", "A"]},
        {"type": "wait"},
    ]);
    let server = Scripted::start([call("r1", actions)]).await;
    let (_, turn) = computer(&server, "gpt-5.4").next(&screen(1536, 1536), None, &plenty()).await;
    let moves = vec![
        Move::Click { x: 20, y: 40 },
        Move::DoubleClick { x: 20, y: 40 },
        Move::Hover { x: 0, y: 0 },
        Move::Scroll { x: 20, y: 40, right: -10, down: 600 },
        Move::Drag { from: (2, 4), to: (6, 8) },
        Move::Type("kettle".to_owned()),
        Move::Keys(vec!["CTRL".to_owned(), "A".to_owned()]),
        Move::Wait,
    ];
    assert_eq!(turn, Some(Turn::Moves(moves)));
}

#[tokio::test]
async fn one_bad_action_spoils_the_turn() {
    for (action, words) in [
        (json!({"type": "click", "x": 200, "y": 20}), "out of range"),
        (json!({"type": "click", "x": 10}), "can't be taken"),
        (json!({"type": "click", "button": "right", "x": 10, "y": 20}), "can't be taken"),
        (json!({"type": "click", "keys": ["SHIFT"], "x": 10, "y": 20}), "can't be taken"),
        (json!({"type": "drag", "path": [{"x": 1, "y": 2}]}), "can't be taken"),
        (json!({"type": "teleport"}), "teleport"),
    ] {
        let server = Scripted::start([call("r1", json!([{"type": "wait"}, action]))]).await;
        let (exchange, turn) = computer(&server, "gpt-5.4").next(&screen(200, 100), None, &plenty()).await;
        assert_fails(&exchange.answer, ErrorKind::NoAnswer, words);
        assert_eq!(turn, None);
    }
}

#[tokio::test]
async fn the_preview_gets_the_display_size_and_no_check_is_acknowledged() {
    let call = |checks: Value| {
        let action = json!({"type": "wait"});
        json!([{"type": "computer_call", "call_id": "c", "action": action, "pending_safety_checks": checks}])
    };
    let checks = json!([{"id": "s1", "code": "sensitive_domain", "message": "This is a bank."}]);
    let server = Scripted::start([Line::response("r1", call(json!([]))), Line::response("r2", call(checks))]).await;
    let (mut computer, screen) = (computer(&server, "computer-use-preview"), screen(200, 100));
    assert_eq!(computer.next(&screen, None, &plenty()).await.1, Some(Turn::Moves(vec![Move::Wait])));
    for _ in 0..2 {
        let (_, turn) = computer.next(&screen, None, &plenty()).await;
        assert_eq!(turn, Some(Turn::NeedsConsent("This is a bank.".to_owned())));
    }
    let last = server.requests().pop().unwrap();
    let tool = json!({
        "type": "computer_use_preview", "display_width": 200, "display_height": 100, "environment": "browser",
    });
    assert_eq!((&last.json["tools"][0], &last.json["truncation"]), (&tool, &json!("auto")));
    assert!(last.json["previous_response_id"] == "r1" && !last.text.contains("acknowledged"));
}

#[tokio::test]
async fn each_turn_is_a_call_of_the_budget() {
    let server = Scripted::start([call("r1", json!([{"type": "wait"}]))]).await;
    let (mut computer, budget) = (computer(&server, "gpt-5.4"), Budget::new(Limits { calls: 1, tokens: 999 }, "case"));
    computer.next(&screen(200, 100), None, &budget).await.0.answer.unwrap();
    let (exchange, turn) = computer.next(&screen(200, 100), None, &budget).await;
    assert_fails(&exchange.answer, ErrorKind::Spent, "the case's");
    assert!(turn.is_none() && server.requests().len() == 1);
}
