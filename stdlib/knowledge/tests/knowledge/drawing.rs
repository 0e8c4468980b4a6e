use crate::lessons::*;

#[test]
fn the_tree_marks_cycles_and_ends_with_what_is_not_reached() {
    let passages = [("/", "A", "/a"), ("/", "B", "/b"), ("/a", "Home", "/"), ("/a", "Next", "/b")];
    let map = taught(&[taps(&passages), visit("/", "Shop", &[]), visit("/admin", "Ad\u{1b}min\u{202e}", &[])]);
    let tree = "\
/ (Shop)
├─ A → /a
│  ├─ Home → / ↩ cycle
│  └─ Next → /b (drawn elsewhere)
└─ B → /b

Not reached from there:
/admin (Admin)
";
    assert_eq!(map.draw_text(), tree);
    assert_eq!(map.to_json()["routes"][0]["date"], "2026-01-01");
}

#[test]
fn a_pages_text_stays_text_in_mermaid() {
    let map = taught(&[visit("/", "<b>\"]`", &[]), taps(&[("/", "\"车|\"", "/a")])]);
    let chart = "flowchart LR\n  p0[\"/ (#60;b#62;#34;#93;#96;)\"]\n  p1[\"/a\"]\n  p0 -->|\"#34;车#124;#34;\"| p1\n";
    assert_eq!(map.draw_mermaid(), chart);
}
