use serde_json::json;
use truetap_model::{ErrorKind, Family, Question};
use truetap_vision::PixelRect;

use crate::scripted::{Line, Scripted, answer_to, assert_fails, plenty, question};

#[tokio::test]
async fn a_box_is_read_however_it_is_wrapped() {
    let answer = answer_to(Family::Doubao, Line::says("{}")).await.unwrap();
    for written in [
        json!([100, 200, 300, 400]),
        json!([[100, 200, 300, 400]]),
        json!([[100.0, 200], [300, 400.1]]),
        json!(["100", "200", "300", "400"]),
        json!(["100 200", "300 400"]),
        json!("[100, 200, 300, 400]"),
        json!("<bbox>100 200 300 400</bbox>"),
        json!("<|box_start|>(100,200),(300,400)<|box_end|>"),
        json!("<|begin_of_box|>[[100,200,300,400]]<|end_of_box|>"),
    ] {
        assert_eq!(answer.place(&written).unwrap(), PixelRect { x: 20, y: 20, width: 40, height: 20 }, "{written}");
    }
    for (point, x, y) in [(json!([500, 100]), 100, 10), (json!("<point>1000 1000</point>"), 199, 99)] {
        assert_eq!(answer.place(&point).unwrap(), PixelRect { x, y, width: 1, height: 1 });
    }
}

#[tokio::test]
async fn a_doubtful_box_is_refused_and_never_clamped() {
    let answer = answer_to(Family::Generic, Line::says("{}")).await.unwrap();
    assert_eq!(answer.place(&json!([0, 0, 200, 100])).unwrap(), PixelRect { x: 0, y: 0, width: 200, height: 100 });
    for (written, flaw) in [
        (json!([0, 0, 201, 100]), "out of range"),
        (json!([-1, 0, 20, 10]), "out of range"),
        (json!("-1 5"), "out of range"),
        (json!([200, 50]), "out of range"),
        (json!([50, 10, 40, 20]), "inverted"),
        (json!("NaN 1 2 3"), "not finite"),
        (json!("1 2 3 1e999"), "not finite"),
        (json!([0, 0, 0, 0]), "no place"),
        (json!([0.1, 0.2, 0.3, 0.4]), "no place"),
        (json!([0.1, 0.2, 1.0, 0.4]), "no place"),
        (json!([1, 2, 3]), "neither four"),
        (json!([[1, 2, 3, 4], [5, 6, 7, 8]]), "neither four"),
        (json!([]), "neither four"),
        (json!("row 2, column 3"), "not made of numbers"),
        (json!([1, null, 3, null]), "not made of numbers"),
        (json!(null), "not made of numbers"),
    ] {
        assert_fails(&answer.place(&written), ErrorKind::NoAnswer, flaw);
    }
}

#[tokio::test]
async fn a_question_with_no_picture_has_no_places() {
    let server = Scripted::start([Line::says("{}")]).await;
    let question = Question { pictures: Vec::new(), ..question() };
    let answer = server.model(Family::Generic).ask(&question, &plenty()).await.answer.unwrap();
    assert_eq!(server.requests()[0].json["messages"][1]["content"], "the cart");
    assert_fails(&answer.place(&json!([1, 2])), ErrorKind::NoAnswer, "no picture");
}
