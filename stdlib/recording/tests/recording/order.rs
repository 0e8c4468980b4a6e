//! Which of a request's entries is due.

use proptest::prelude::*;
use truetap_recording::{Making, Outcome};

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

#[test]
fn in_truetaps_own_recording_a_write_too_few_or_too_many_is_a_miss() {
    let own = || player_of(entries(&CART[2..4]), Some(Making::default()));
    assert!(ask(&mut own(), "GET /cart").unwrap_err().contains("recorded after POST http://shop.test/cart"));
    let mut player = own();
    ask(&mut player, "POST /cart sku=1").unwrap();
    assert!(ask(&mut player, "POST /cart sku=1").unwrap_err().contains("once more"));
}
