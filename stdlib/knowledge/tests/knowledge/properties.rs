use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use truetap_knowledge::{Lesson, Map, page_key};

use crate::lessons::*;

/// Lessons with whether their cases passed, of so few pages and taps that they often disagree.
fn run() -> impl Strategy<Value = Vec<(Lesson, bool)>> {
    let seen = ("/[ab1]", "[XY]?", "[pq]");
    let case = (seen, ("/[ab1]", "\"[pq]\"", "/[ab1]"), vec(("/[ab1]", "\"[pq]\""), 0..2), any::<bool>());
    let lesson = case.prop_map(|((page, title, label), (from, tap, to), missing, passed)| {
        (Lesson { visits: visit(&page, &title, &[&label]).visits, missing, ..taps(&[(&from, &tap, &to)]) }, passed)
    });
    vec(lesson, 0..6)
}

fn after_run<'a>(map: &Map, run: impl IntoIterator<Item = &'a (Lesson, bool)>, days: i32) -> Map {
    let mut map = reloaded(map);
    run.into_iter().for_each(|(lesson, passed)| map.learn(lesson, "case", *passed, day(days)));
    map
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn neither_order_nor_a_second_run_changes_the_map(earlier in run(), run in run(), days in 0..60) {
        let before = after_run(&Map::default(), &earlier, 0);
        let map = after_run(&before, &run, days);
        prop_assert_eq!(&after_run(&before, run.iter().rev(), days), &map);
        prop_assert_eq!(&after_run(&map, &run, days), &map);
    }

    #[test]
    fn any_text_survives_the_file_and_stays_on_its_line(text in "(?s)(.|[\"'\r\n#/]){0,12}") {
        let map = taught(&[visit(&text, &text, &[&text]), taps(&[(&text, &text, "/next")])]);
        prop_assert_eq!(&reloaded(&map), &map);
        prop_assert!(!map.draw_text().contains(|it: char| it.is_control() && it != '\n'));
        prop_assert!(map.draw_mermaid().lines().skip(1).all(|line| line.matches('"').count() == 2));
    }

    #[test]
    fn a_key_is_its_own_key(path in "[/#!?.a1 ]{0,12}") {
        prop_assert_eq!(page_key(&page_key(&path)), page_key(&path));
    }
}
