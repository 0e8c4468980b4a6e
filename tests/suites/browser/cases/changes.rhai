// ends: passed
test("words that hovering, the focus or a tick reveal have appeared", || {
    open("/changes.html");
    hover("Help");
    assert("Ask at the desk", #{ fresh: true });
    tap("Shelves");
    assert("Herbs", #{ fresh: true });
    assert_not("Ask at the desk");
    tick("Agree");
    assert("Terms accepted", #{ fresh: true });
    assert_not("Herbs");
});

// ends: passed
test("a flash is caught however it is made", #{ data: [
    #{ button: "Fill", words: "Basket is full" },
    #{ button: "Clear", words: "Nothing borrowed" },
    #{ button: "Add sheet", words: "Styled in" },
    #{ button: "Adopt sheet", words: "Styled in" },
    #{ button: "Slot", words: "Slotted" },
    #{ button: "Animate", words: "Faded in" },
] }, |row| {
    open("/changes.html");
    tap(row.button, #{ allow_dead: true });
    wait(700);
    assert(row.words);
});

// ends: failed assertion
// says: "Styled in" appeared
test("a change that gives no sign is found before a verdict", || {
    open("/changes.html");
    assert_not("Styled in");
    press("Shift");
    js(`document.styleSheets[0].cssRules[0].selectorText = ".none"`);
    assert_not("Styled in");
});
