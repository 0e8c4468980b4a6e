// ends: failed dead_tap
// says: nothing followed the tap
test("feedback and tracking are no effect", #{ data: [
    #{ on: "Nothing" }, #{ on: "Ripple" }, #{ on: "Press" }, #{ on: "Note the pointer" }, #{ on: "Beacon" },
    #{ on: "Track" }, #{ on: "Redraw" }, #{ on: "Tip" }, #{ on: "Nowhere" }, #{ on: "Wave" },
] }, |row| {
    open("/taps.html");
    tap(row.on);
});

// ends: failed dead_tap
// finds: js_error, dead_tap
test("a handler that throws is no effect", || {
    open("/taps.html");
    tap("Throw");
});

// ends: failed dead_tap
test("what the page was doing anyway is no effect", #{ data: [
    #{ by: "clock" }, #{ by: "poller" }, #{ by: "scroller" }, #{ by: "animation" }, #{ by: "pictures" },
    #{ by: "advert" }, #{ by: "refresh" }, #{ by: "seconds" }, #{ by: "field" }, #{ by: "canvas" },
] }, |row| {
    open(`/busy.html?${row.by}`);
    tap("Reserve");
});

// ends: passed
test("any other change is an effect", || {
    open("/taps.html");
    for label in [
        "Show hours", "Like", "Darken", "Send", "Copy", "Choose a photo", "Go to search", "Next slide", "Next slide",
        "Bookmark", "Draw", "Save the list", "Call us", "Restyle", "Listen", "Load a script", "Dismiss", "Ask",
        "Never mind", "Insert a rule", "Edit a rule", "Shake", "Select", "Refresh hours", "Think",
    ] {
        tap(label);
    }
    assert("Thought");
});

// ends: passed
test("what a running render loop draws of a tap is an effect", || {
    open("/busy.html?game");
    assert("0 reserved");
    tap("Reserve");
    assert("1 reserved");
});

// ends: passed
test("what is selected or has the focus already may be tapped again", || {
    open("/taps.html");
    tap("All seeds");
    tap("Search");
    tap("Search");
    assert("Seed library");
});

// ends: passed
// finds: nothing
test("allow_dead excuses one tap", || {
    open("/taps.html");
    assert("Seed library");
    tap("Nothing", #{ allow_dead: true });
});

// ends: passed
// finds: dead_tap
test("warn notes a dead tap and goes on", #{ dead_tap: "warn" }, || {
    open("/taps.html");
    assert("Seed library");
    tap("Nothing");
});

// ends: passed
// finds: nothing
test("off doesn't look", #{ dead_tap: "off" }, || {
    open("/taps.html");
    assert("Seed library");
    tap("Nothing");
});
