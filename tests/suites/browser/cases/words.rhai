// ends: passed
test("hidden, transparent and clipped words are not seen", || {
    open("/words.html");
    assert("Seed library");
    for words in [
        "Undisplayed", "Invisible", "Faded", "Filtered", "Colourless", "Sizeless", "Shrunk", "Offside",
        "Below the fold", "For readers", "Inset", "Flattened", "Collapsed", "Second slide", "Lost end", "Above the top",
        "Card back", "Folded away", "Unpainted", "Hinted", "Contained",
    ] {
        assert_not(words);
    }
});

// ends: passed
test("words that scrolling reaches, or that styles draw, are seen", || {
    open("/words.html");
    for words in [
        "Shown again", "First slide", "Short start", "Down the list", "Oldest message", "Card front", "Drawn",
        "Gradient", "Sold out", "Far down",
    ] {
        assert(words);
    }
});

// ends: failed assertion
// says: "Faded" was not seen
test("asserting hidden words fails", || {
    open("/words.html");
    assert("Faded", #{ timeout_ms: 200 });
});

// ends: passed
test("a field's contents and hints are not words, but a caption and a chosen option are", || {
    open("/words.html");
    assert("Borrow now");
    assert("Runner bean");
    for words in ["Typed", "Prompted", "Named", "Titled", "Written", "Described", "Drafted", "Tomato"] {
        assert_not(words);
    }
});

// ends: failed assertion
// says: a field holds those words
test("what was typed into an editor proves nothing", || {
    open("/words.html");
    fill("Letter", "Dear library");
    assert("Letter", #{ value: "Dear library" });
    assert("Dear library", #{ within: #{ id: "letter" } });
    assert("Dear library", #{ timeout_ms: 200 });
});

// ends: passed
test("a phrase spans inline elements but not blocks", || {
    open("/words.html");
    assert("Due on Friday, 3 May");
    assert_not("Northfield");
    assert_not("North field");
});

// ends: passed
test("words are folded, and numbers match whole", || {
    open("/words.html");
    assert("we're open 9-5");
    assert("$10.50");
    assert_not("$10");
    assert_not("5 packets");
});

// ends: passed
test("what waits below a page that never scrolls is not seen", || {
    open("/shell.html?fixed");
    assert("Top of the page");
    assert_not("Parked toast");
});

// ends: passed
test("words are seen above where a scrolling body stands", || {
    open("/shell.html?scrolling");
    scroll_to("Bottom of the page");
    press("Shift");
    assert("Top of the page");
});

// ends: passed
test("a validation bubble is words", || {
    open("/notices.html");
    tap("Join");
    assert("Give your card number");
});

// ends: passed
test("a check that shows no bubble is not", || {
    open("/notices.html");
    tap("Card");
    tap("Check quietly");
    assert("Not yet");
    assert_not("Give your card number");
});
