// ends: passed
test("a pop-up is cleared, and the tap made once", || {
    open("/pop-ups.html?now");
    tap("Save");
    assert(#{ id: "saves" }, #{ text: "Saved" });
});

// ends: passed
test("a late one is cleared too", || {
    open("/pop-ups.html");
    tap("Send");
    tap("Save");
    assert(#{ id: "saves" }, #{ text: "Saved" });
});

// ends: passed
test("one in the middle of a form", || {
    open("/pop-ups.html?typing");
    fill(#{ "First": "one", "Second": "two" });
    assert_eq([value_of("First"), value_of("Second")], ["one", "two"]);
});

// ends: passed
test("a toast that went before the pop-up still counts", || {
    open("/pop-ups.html?toast=Sent");
    tap("Send");
    assert_not("Error");
    assert("Sent", #{ fresh: true });
});

// ends: failed assertion
// says: appeared after the last action
test("and so does an error", || {
    open("/pop-ups.html?toast=Error");
    tap("Send");
    assert("Save");
    assert_not("Error");
});

// ends: passed
test("a toast may share the pop-up's words", || {
    open("/pop-ups.html?toast=Thank+you");
    tap("Send");
    assert("Save");
    assert("Thank you");
});

// ends: failed assertion
// says: was in a pop-up
test("a pop-up's words are not the page's", || {
    open("/pop-ups.html");
    tap("Load");
    assert("Thank you", #{ timeout_ms: 3000 });
});

// ends: uncertain no_assertion
test("their going fails nothing and proves nothing, like the interrupt's own assertion", || {
    open("/pop-ups.html");
    tap("Load");
    assert_not("Thank you");
});

// ends: failed assertion
test("an error that comes and goes while a pop-up is cleared is not missed", || {
    open("/pop-ups.html?now&meanwhile=Error");
    assert("Save");
    assert_not("Error");
});

// ends: failed assertion
test("but such words prove nothing, as the interrupt may have brought them", || {
    open("/pop-ups.html?now&meanwhile=Done");
    assert("Save");
    assert("Done", #{ timeout_ms: 200 });
});

// ends: passed
test("a key reaches its field, whether or not a pop-up takes the focus", #{ data: ["", "?modal"] }, |kind| {
    open(`/search.html${kind}`);
    fill("Query", "mugs");
    press("Enter");
    assert("Found mugs");
});

// ends: passed
test("a banner that came with the page is left alone for keys", || {
    open("/search.html?now");
    type_text("mugs");
    assert("Query", #{ value: "mugs" });
});

// ends: passed
test("a test of the pop-up itself", #{ interrupts: false }, || {
    open("/pop-ups.html?now");
    assert("Thank you");
    tap("No thanks");
    assert_not("Join our newsletter");
});

// ends: broken precondition
// says: those words are still there
test("one that never clears", || { open("/pop-ups.html?now=A+stubborn+offer"); tap("Save"); });

// ends: broken precondition
// says: 10 times in one step
test("two that take turns", || { open("/pop-ups.html?now&again"); tap("Save"); });

// ends: broken precondition
// says: in the interrupt for "A survey"
test("an interrupt that fails", || { open("/pop-ups.html?now=A+survey"); tap("Save"); });

interrupt("A local offer", || tap("No thanks"));

// ends: passed
test("a case's file has interrupts of its own", || {
    open("/pop-ups.html?now=A+local+offer");
    tap("Save");
    assert("Saved");
});
