import "lib/expect" as expect;

// ends: passed
test("fixed bars are scrolled clear of", || {
    open("/layers.html");
    expect::taps("Under the bar", "under");
    expect::taps("Cancel", "far");
    expect::taps("Delete in the row with Pots", "pots delete");
});

// ends: passed
test("what lies on a backdrop comes before the page", || {
    open("/layers.html");
    expect::taps("Clear out", "ask");
    expect::taps("Delete", "sheet delete");
    expect::taps("the first Delete button", "sheet delete");
    expect::taps("Delete in the dialog", "sheet delete");
    expect::taps("Cancel", "sheet cancel");
});

// ends: passed
test("a dialog's own controls", || {
    open("/layers.html");
    expect::taps("Edit plot", "edit");
    expect::taps("Save in the Plot details dialog", "dialog save");
    expect::taps(#{ text: "Save", within: "Plot details" }, "dialog save");
    expect::taps("Close", "dialog close");
});

// ends: failed target_blocked
// says: Plot details
test("what a dialog covers is not tapped", || {
    open("/layers.html");
    tap("Edit plot");
    tap("Delete in the row with Pots", #{ timeout_ms: 500 });
});
