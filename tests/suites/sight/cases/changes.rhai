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
