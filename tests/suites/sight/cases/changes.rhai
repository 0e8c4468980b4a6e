fn around(edit) {
    open("/receipt.html");
    let before = capture();
    js(edit);
    [before, capture()]
}

// ends: passed
test("each change is told once, as its kind", #{ data: [
    #{ edit: "total.textContent = 'Total $113'", kind: "text", before: "Total $118" },
    #{ edit: "thanks.remove()", kind: "removed", before: "Thank you" },
    #{ edit: "thanks.style.marginLeft = '40px'", kind: "moved", before: "Thank you" },
    #{ edit: "total.style.color = 'red'", kind: "style", before: "Total $118" },
] }, |row| {
    let screens = around(row.edit);
    let told = changes(screens[0], screens[1]);
    assert_eq(told.map(|change| change.kind), [row.kind]);
    assert(told[0].before.contains(row.before));
});

// ends: passed
test("words that grow are the same words, though they move past others and are restyled", || {
    let screens = around(`total.before(thanks); thanks.textContent += " kindly"; thanks.style.color = "red"`);
    let worded = changes(screens[0], screens[1]).filter(|it| it.kind in ["text", "added", "removed"]);
    assert_eq(worded.map(|it| [it.kind, it.after]), [["text", "Thank you kindly"]]);
});

// ends: passed
test("what is added is named", || {
    let screens = around("thanks.insertAdjacentHTML('afterend', '<p>Paid by card</p>')");
    assert_eq(changes(screens[0], screens[1]).map(|it| [it.kind, it.after]), [["added", "Paid by card"]]);
});

// ends: passed
test("each mode overlooks what it should", #{ data: [
    #{ mode: "layout", edit: "total.textContent = 'Total $1,113'" },
    #{ mode: "content", edit: "total.style.cssText = 'color: red; margin-left: 90px'" },
] }, |row| {
    let screens = around(row.edit);
    diff(screens[0], screens[1], #{ mode: row.mode });
});

// ends: failed assertion
// says: has changed
test("each mode sees what it should", #{ data: [
    #{ mode: "layout", edit: "again.style.marginLeft = '90px'" },
    #{ mode: "layout", edit: "again.remove()" },
    #{ mode: "content", edit: "total.textContent = 'Total $113'" },
    #{ mode: "content", edit: "thanks.style.visibility = 'hidden'" },
] }, |row| {
    let screens = around(row.edit);
    diff(screens[0], screens[1], #{ mode: row.mode });
});

fn between(was, now) {
    open("/receipt.html");
    js(`document.body.innerHTML = "${was}"`);
    let before = capture();
    js(`document.body.innerHTML = "${now}"`);
    [before, capture()]
}

// ends: failed assertion
// says: has changed
test("content is more than the words of the tree", #{ data: [
    #{ was: "<input value=1>", now: "<input value=99>" },
    #{ was: "<input placeholder=Email>", now: "<input placeholder=Phone>" },
    #{ was: "<input type=radio checked>Free<input type=radio>Fast", now: "<input type=radio>Free<input type=radio checked>Fast" },
    #{ was: "<p>Tea<p>$5<p>Mug<p>$9", now: "<p>Tea<p>$9<p>Mug<p>$5" },
    #{ was: "<p>1<p>25", now: "<p>12<p>5" },
    #{ was: "<p>Alice Smith", now: "<p>AliceSmith" },
    #{ was: "<style>p::before{content:'$'}</style><p>24", now: "<style>p::before{content:'€'}</style><p>24" },
    #{ was: "<svg width=80 height=80><path d='M0 0H80V80z'/></svg>", now: "<svg width=80 height=80><path d='M0 0V80H80z'/></svg>" },
] }, |row| {
    let screens = between(row.was, row.now);
    diff(screens[0], screens[1], #{ mode: "content" });
});

// ends: passed
test("content is the same in other blocks, another order or another colour", #{ data: [
    #{ was: "<p>Total $118", now: "<p>Total<p>$118" },
    #{ was: "<p>Tea<p>$5<p>Mug<p>$9", now: "<p>Mug<p>$9<p>Tea<p>$5" },
    #{ was: "<svg width=80 height=80><path d='M0 0H80V80z'/></svg>",
        now: "<svg width=80 height=80 fill=red><path d='M0 0H80V80z'/></svg>" },
] }, |row| {
    let screens = between(row.was, row.now);
    diff(screens[0], screens[1], #{ mode: "content" });
});

// ends: failed assertion
// says: has changed
test("a layout changes when words wrap, fade or are covered", #{ data: [
    #{ now: "<p style=width:60px>Thank you for your order" },
    #{ now: "<p style=opacity:.2>Thank you for your order" },
    #{ now: "<p style=position:relative;z-index:-2>Thank you for your order" },
] }, |row| {
    let panel = "<div style='position:absolute;z-index:-1;inset:0;background:#ddd'></div>";
    let screens = between(panel + "<p>Thank you for your order", panel + row.now);
    diff(screens[0], screens[1], #{ mode: "layout" });
});
