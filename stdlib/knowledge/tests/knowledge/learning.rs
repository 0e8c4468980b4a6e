use truetap_knowledge::{Lesson, Map, page_key};

use crate::lessons::*;

fn cart() -> Lesson {
    Lesson { visits: visit("/", "Shop", &["Help", "Cart"]).visits, ..taps(&[("/", "\"Cart\"", "/cart")]) }
}

#[test]
fn record_ids_are_folded() {
    for (path, key) in [
        ("/product/1001/?ref=a#top", "/product/*"),
        ("/order/123E4567-e89b-12d3-a456-426614174000/items", "/order/*/items"),
        ("/u/507f1f77bcf86cd799439011.html", "/u/*.html"),
        ("/v2/facade/1.2", "/v2/facade/1.2"),
        ("/?a=1#!/item/7?b", "/#/item/*"),
        ("", "/"),
    ] {
        assert_eq!(page_key(path), key);
    }
}

#[test]
fn a_failed_case_adds_nothing_but_drops_what_it_contradicts() {
    assert_eq!(after(&Map::default(), &cart(), false, 0), Map::default());
    let (map, elsewhere) = (taught(&[cart()]), taps(&[("/", "\"Cart\"", "/basket")]));
    assert_eq!(after(&map, &cart(), false, 40), map);
    assert_eq!(after(&map, &elsewhere, false, 1).routes().count(), 0);
    assert_eq!(after(&map, &elsewhere, true, 1).routes().next().unwrap().to, "/basket");
    assert_eq!(after(&map, &taps(&[("/", "\"Cart\"", "/")]), true, 1).routes().count(), 0);

    let map = after(&map, &Lesson { missing: vec![("/".into(), "\"Cart\"".into())], ..Lesson::default() }, false, 1);
    assert_eq!((map.routes().count(), map.pages().next().unwrap().controls), (0, vec!["Help".to_owned()]));
}

#[test]
fn a_tap_that_depends_on_state_is_kept_out() {
    let (guest, member) = (("/", "Me", "/login"), ("/", "Me", "/account"));
    assert_eq!(taught(&[taps(&[guest, member, guest])]).routes().count(), 0);
    assert_eq!(taught(&[taps(&[guest]), taps(&[member]), taps(&[guest])]).routes().count(), 0);
}

#[test]
fn entries_are_renewed_after_30_days_and_expire_after_90() {
    let mut map = taught(&[cart(), visit("/", "Shop", &["Sale"])]);
    assert_eq!(after(&map, &cart(), true, 30), map);
    let mut renewed = after(&map, &cart(), true, 31);
    renewed.expire(day(91));
    let (page, route) = (renewed.pages().next().unwrap(), renewed.routes().next().unwrap());
    assert_eq!((&*page.source, page.date, &*route.source, route.date), ("later", day(31), "later", day(31)));
    assert_eq!(page.controls, ["Cart", "Help"]);

    map.expire(day(90));
    assert_eq!((map.pages().count(), map.routes().count()), (1, 1));
    map.expire(day(91));
    assert_eq!(map, Map::default());
}

#[test]
fn a_new_title_is_taken_unless_it_is_only_another_records() {
    let map = taught(&[visit("/cart", "Cart", &[]), visit("/order/1", "Order 1", &[])]);
    assert_eq!(after(&map, &visit("/order/2", "Order 2", &[]), true, 1), map);
    assert_eq!(after(&map, &visit("/cart", "", &[]), true, 1), map);
    let mut renamed = after(&map, &visit("/cart", "Basket", &[]), true, 1);
    assert_eq!(renamed.pages().next().unwrap().title, "Basket");
    renamed.learn(&visit("/cart", "Cart", &[]), "another", true, day(1));
    assert_eq!(renamed, map);
}

#[test]
fn a_full_map_takes_no_more() {
    let mut lessons: Vec<_> = (0..2100).map(|it| visit(&format!("/p{it}"), "", &[])).collect();
    lessons.extend((0..50).map(|it| visit("/p0", "", &[&it.to_string()])));
    lessons.extend((0..150).map(|it| taps(&[("/p0", &it.to_string(), "/p1")])));
    lessons.push(taps(&[("/p1", &"x".repeat(501), "/p0")]));
    let map = taught(&lessons);
    assert_eq!(
        (map.pages().count(), map.pages().next().unwrap().controls.len(), map.routes().count()),
        (2000, 40, 100)
    );
}

#[test]
fn routes_are_the_shortest_and_the_nearest_come_first() {
    let passages =
        [("/p/1", "a", "/x"), ("/x", "b", "/y"), ("/y", "c", "/far"), ("/p/2", "d", "/y"), ("/x", "e", "/p/3")];
    let map = taught(&[taps(&passages), visit("/far", "Far", &[])]);
    let ways: Vec<_> = map.routes_from("/p/9", 9).iter().map(|it| it.taps.concat() + &it.to + &it.title).collect();
    assert_eq!(ways, ["a/x", "d/y", "dc/farFar"]);
    assert_eq!((map.routes_from("/p/9", 1).len(), map.routes_from("/unknown", 9).len()), (1, 0));
}
