//! Which of a request's entries is due.

use proptest::prelude::*;
use truetap_recording::{Making, Outcome, Player};

use super::{ask, entries, player, player_of, seeded};

const CART: [(&str, &str); 6] = [
    ("GET /cart", "empty"),
    ("GET /cart", "empty"),
    ("POST /cart sku=1", "added"),
    ("GET /cart", "one"),
    ("POST /cart sku=1", "added again"),
    ("GET /cart", "two"),
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_read_agrees_with_the_writes_so_far_however_often_it_comes(reads in prop::array::uniform3(0..4usize)) {
        let mut player = player(&CART);
        for (count, (state, written)) in reads.into_iter().zip([("empty", "added"), ("one", "added again"), ("two", "added again")]) {
            for _ in 0..count {
                prop_assert_eq!(ask(&mut player, "GET /cart").unwrap(), state);
            }
            prop_assert_eq!(ask(&mut player, "POST /cart sku=1").unwrap(), written);
        }
    }
}

#[test]
fn a_poll_goes_through_its_replies_and_stays_at_the_last() {
    let mut player = player(&[("GET /job", "waiting"), ("GET /job", "running"), ("GET /job", "done")]);
    assert_eq!([(); 4].map(|()| ask(&mut player, "GET /job").unwrap()), ["waiting", "running", "done", "done"]);
}

#[test]
fn a_graphql_query_is_a_read_and_a_mutation_a_write() {
    let (read, write) = (r#"POST /graphql {"query":"{ cart }"}"#, r#"POST /graphql {"query":"mutation { add }"}"#);
    let mut player = player(&[(read, "empty"), (write, "added"), (read, "one")]);
    assert_eq!(
        [read, read, write, read].map(|line| ask(&mut player, line).unwrap()),
        ["empty", "empty", "added", "one"]
    );
}

#[test]
fn the_step_decides_between_reads_with_no_write_between() {
    let mut recorded = entries(&[("GET /price", "5"), ("GET /price", "6"), ("GET /price", "7")]);
    recorded.iter_mut().zip(1..).for_each(|(entry, step)| entry.step = step);
    let steps = ["open", "refresh", "pay"].map(String::from).into();
    let mut player = player_of(recorded, Some(Making { steps, ..Making::default() }));
    player.advance("open");
    assert_eq!([(); 2].map(|()| ask(&mut player, "GET /price").unwrap()), ["5", "5"]);
    player.advance("pay");
    assert_eq!(ask(&mut player, "GET /price").unwrap(), "7");
}

#[test]
fn an_entry_that_was_cut_off_or_has_no_body_gives_way_to_a_whole_one() {
    let mut recorded = entries(&[("GET /a", ""), ("GET /a", ""), ("GET /a", "whole")]);
    (recorded[0].outcome, recorded[1].lacks_reply_body) = (Outcome::Unanswered, true);
    assert_eq!(ask(&mut player_of(recorded, None), "GET /a").unwrap(), "whole");
}

/// Each exchange has a step of its own, which acted so long before it.
fn own(exchanges: &[(&str, &str)], delay_ms: i64) -> Player {
    let mut recorded = entries(exchanges);
    recorded.iter_mut().zip(1..).for_each(|(entry, step)| entry.step = step);
    let acted_ms = recorded.iter().map(|entry| Some(entry.started_ms - delay_ms)).collect();
    let steps = (1..=recorded.len()).map(|step| format!("tap({step})")).collect();
    player_of(recorded, Some(Making { steps, acted_ms, ..Making::default() }))
}

#[test]
fn a_write_that_an_action_set_off_must_be_sent_once() {
    let flow = [CART[2], CART[3], ("POST /orders", "ordered"), ("GET /news", "none")];
    for later in ["GET /cart", "POST /orders"] {
        assert!(ask(&mut own(&flow, 5), later).unwrap_err().contains("recorded after POST http://shop.test/cart"));
    }
    let mut player = own(&flow, 5);
    assert!(ask(&mut player, "GET /news").is_ok() && player.forgotten_write().is_none());
    player.advance("tap(1)");
    assert_eq!(player.forgotten_write(), Some(("POST http://shop.test/cart".to_owned(), "tap(1)")));
    ask(&mut player, "POST /cart sku=1").unwrap();
    assert_eq!(player.forgotten_write(), None);
    assert!(ask(&mut player, "POST /cart sku=1").unwrap_err().contains("once more"));
}

#[test]
fn a_write_that_a_timer_sent_or_that_only_tracks_may_come_as_it_likes() {
    for (write, delay_ms) in [("POST /cart/draft", 900), ("POST /cart/track", 5)] {
        let mut player = own(&[(write, "noted"), CART[3]], delay_ms);
        player.advance("tap(1)");
        assert!(player.forgotten_write().is_none());
        assert!(["GET /cart", write, write].iter().all(|line| ask(&mut player, line).is_ok()), "{write}");
    }
}
