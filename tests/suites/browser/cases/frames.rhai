// ends: passed
test("a frame is filled, tapped and read like the page", #{ data: [
    #{ kind: "same" }, #{ kind: "cross" }, #{ kind: "nested" },
] }, |row| {
    open(`/frames.html?${row.kind}`);
    fill("Card", "4242");
    tap("Pay");
    assert("Charged 4242");
    assert("Deposit paid");
    tap("Opening hours");
    assert("Open on Sundays");
    assert_not("Pay the deposit");
});

// ends: passed
test("a frame is read however it was made", #{ data: [
    #{ kind: "inline" }, #{ kind: "scriptless" }, #{ kind: "written" },
] }, |row| {
    open(`/frames.html?${row.kind}`);
    assert("Pay the deposit");
    assert_not("Declined");
});

// ends: passed
test("a hidden frame shows no words", || {
    open("/frames.html?hidden");
    assert("Seed library");
    assert_not("Pay the deposit");
});

// ends: failed assertion
// says: "Declined" appeared
test("an action in a frame settles by the frame's work", || {
    open("/frames.html?cross");
    tap("Fail slowly");
    assert_not("Declined");
});

// ends: failed dead_tap
test("a tap in a frame can be dead", || {
    open("/frames.html?cross");
    tap("Nothing");
});

// ends: passed
test("a shadow root is tapped and read like the page", #{ data: [#{ mode: "open" }, #{ mode: "closed" }] }, |row| {
    open("/shadows.html");
    assert(`Words in ${row.mode}`);
    tap(`Tap ${row.mode}`);
    assert(`Tapped in ${row.mode}`);
    tap(`Send ${row.mode}`);
    assert(`Fill in ${row.mode}`);
});

// ends: passed
test("a declared closed root is found", || {
    open("/shadows.html");
    tap("Declared");
    assert("Declared tapped");
});

// ends: failed assertion
test("a declared closed root hides no words from assert_not", || {
    open("/shadows.html");
    js("sleep(300)");
    assert_not("Declared words", #{ timeout_ms: 500 });
});
