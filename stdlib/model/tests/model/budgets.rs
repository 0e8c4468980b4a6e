use futures_util::future::join_all;
use serde_json::json;
use truetap_model::{Budget, ErrorKind, Family, Limits};

use crate::scripted::{Line, Scripted, assert_fails, plenty, question};

fn calls(calls: u64) -> Limits {
    Limits { calls, tokens: u64::MAX }
}

#[tokio::test]
async fn a_case_spends_its_run_but_a_refusal_spends_nothing() {
    let server = Scripted::start([Line::says("{}")]).await;
    let (model, run) = (server.model(Family::Generic), Budget::new(calls(2), "run"));
    let (first, second) = (run.within(calls(1), "case"), run.within(calls(5), "case"));
    model.ask(&question(), &first).await.answer.unwrap();
    let refused = model.ask(&question(), &first).await;
    assert_fails(&refused.answer, ErrorKind::Spent, "the case's budget of model calls (1) is spent");
    assert!(!refused.was_sent);
    model.ask(&question(), &second).await.answer.unwrap();
    assert_fails(&model.ask(&question(), &second).await.answer, ErrorKind::Spent, "the run's");
    assert_eq!(server.requests().len(), 2);
}

#[tokio::test]
async fn tokens_are_counted_even_for_no_answer() {
    let server = Scripted::start([Line::says("Hm.")]).await;
    let (model, run) = (server.model(Family::Generic), Budget::new(Limits { calls: 9, tokens: 200 }, "run"));
    for _ in 0..2 {
        let exchange = model.ask(&question(), &run.within(calls(1), "case")).await;
        assert_eq!((exchange.input_tokens, exchange.output_tokens), (100, 10));
    }
    assert_fails(&model.ask(&question(), &run).await.answer, ErrorKind::Spent, "tokens (200)");
}

#[tokio::test]
async fn tokens_are_estimated_where_the_server_gives_none() {
    let server = Scripted::start([Line::status(200, json!({"choices": [{"message": {"content": "{}"}}]}))]).await;
    let exchange = server.model(Family::Generic).ask(&question(), &plenty()).await;
    assert!(exchange.input_tokens > exchange.prompt.len() as u64 / 3 + 1 && exchange.output_tokens > 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn parallel_cases_cannot_overspend_the_run() {
    let server = Scripted::start([Line::says("{}")]).await;
    let (model, run) = (server.model(Family::Generic), Budget::new(calls(7), "run"));
    let cases = (0..40).map(|_| {
        let (model, case) = (model.clone(), run.within(calls(1), "case"));
        tokio::spawn(async move { model.ask(&question(), &case).await })
    });
    let sent = join_all(cases).await.into_iter().filter(|exchange| exchange.as_ref().unwrap().was_sent).count();
    assert_eq!((sent, server.requests().len()), (7, 7));
}
