// ends: passed
test("keys go to the focused field", || {
    open("/input.html");
    tap("Note");
    type_text("Kale 種x");
    press("Backspace");
    press("Enter");
    assert("Sent Kale 種");
    press("Control+K");
    assert("Palette");
});

// ends: broken script_error
// says: "Entr" is not a key
test("an unknown key is a mistake", || {
    open("/input.html");
    press("Entr");
});

// ends: passed
test("a double tap, a long press and a drag reach their handlers", || {
    open("/input.html");
    double_tap("Pad");
    assert("Twice");
    long_press("Pad");
    assert("Held");
    drag("Leek", "Bed");
    assert("Dropped Leek");
});

// ends: passed
test("a phone is touched", #{ emulate: "phone" }, || {
    open("/input.html");
    tap("Touch");
    assert("By touch");
    assert(js("innerWidth < 500 && matchMedia('(pointer: coarse)').matches && /Mobile/.test(navigator.userAgent)"));
});

// ends: passed
test("a file goes to a field, or through the chooser", #{ data: [#{ to: "Photo" }, #{ to: "Attach" }] }, |row| {
    open("/input.html");
    upload(row.to, "fixtures/note.txt");
    assert("note.txt says Water on Fridays");
});

// ends: passed
test("dialogs are accepted, and their words can be asserted", || {
    open("/notices.html");
    tap("Warn");
    assert("Three are overdue");
    tap("Return all");
    assert("Are you sure?");
    assert("Returned");
    tap("Rename");
    assert("Called Plot");
});

// ends: passed
test("dialogs are answered as the script says", || {
    open("/notices.html");
    on_dialog("dismiss");
    tap("Return all");
    assert("Kept");
    on_dialog("accept", #{ text: "Orchard" });
    tap("Rename");
    assert("Called Orchard");
});

// ends: failed timeout
// says: dialogs in a row
test("endless dialogs end the case", || {
    open("/notices.html");
    tap("Nag");
    assert_not("Fine");
});
