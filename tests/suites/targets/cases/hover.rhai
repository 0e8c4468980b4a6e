import "lib/expect" as expect;

// ends: passed
test("a row is hovered however its button is hidden", || {
    open("/hover.html");
    expect::taps("Archive in the row with Sow", "Sow archive");
    expect::taps("Archive next to Reap", "Reap archive");
    expect::taps(#{ text: "Archive", within: "Dig" }, "Dig archive");
    expect::taps("Fell in the row with Elm", "Elm fell");
    expect::taps("Fell next to Yew", "Yew fell");
    expect::taps("Delete in the row with Sage", "Sage trash");
    expect::taps("the trash icon next to Dill", "Dill trash");
    expect::taps("Mist next to Fern", "Fern mist");
    expect::taps("Mist next to Moss", "Moss mist");
    expect::taps("Quick view in the card with Iris", "Iris view");
    expect::taps(#{ text: "Quick view", near: "Tulip" }, "Tulip view");
});

// ends: passed
test("an ordinal counts the buttons that hovering shows", || {
    open("/hover.html");
    hover("Yew");
    expect::taps("the first Fell button", "Oak fell");
    expect::taps("the second Fell button", "Elm fell");
    expect::taps("the last Delete button", "Dill trash");
});

// ends: passed
test("a row that the script hovers is the one meant", || {
    open("/hover.html");
    hover("Elm");
    expect::taps("Fell", "Elm fell");
});

// ends: passed
test("the pointer stays put while a menu fades in", || {
    open("/hover.html");
    hover("More");
    expect::taps("Compost", "compost");
});

// ends: broken target_ambiguous
test("a row that the pointer was left on is not", || {
    open("/hover.html");
    expect::taps("Delete in the row with Sage", "Sage trash");
    tap("Delete", #{ timeout_ms: 300 });
});
