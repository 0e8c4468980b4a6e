// ends: passed
// finds: nothing
test("a toast counts though it has gone", || {
    open("/settling.html");
    tap("Toast");
    wait(400);
    assert("Seeds reserved");
});

// ends: passed
test("a toast counts across a navigation", || {
    open("/settling.html");
    tap("Toast and leave");
    assert("Open on Sundays");
    assert("Seeds reserved");
});

// ends: failed assertion
test("a toast doesn't count for the action after", || {
    open("/settling.html");
    tap("Toast");
    assert_eq(js("sleep(300).then(() => 1)"), 1);
    tap("Note");
    assert("Seeds reserved", #{ timeout_ms: 200 });
});

// ends: passed
test("words that come after the action has settled are waited for", || {
    open("/settling.html");
    tap("Late toast");
    assert("Seeds reserved");
});

// ends: failed assertion
test("words that the action is about to remove don't count", #{ data: [
    #{ by: "Drop after a request" }, #{ by: "Drop after a timer" }, #{ by: "Fade away" }, #{ by: "Leave slowly" },
    #{ by: "Pale away" }, #{ by: "Fade by script" },
] }, |row| {
    open("/settling.html");
    tap(row.by);
    assert("Draft kept", #{ timeout_ms: 1000 });
});

// ends: passed
test("assert_not waits for words to go", || {
    open("/settling.html");
    tap("Drop after a request");
    assert_not("Draft kept");
});

// ends: failed assertion
// says: "Went wrong" appeared after the last action
test("assert_not waits for all that the action began", #{ data: [
    #{ by: "fetch" }, #{ by: "xhr" }, #{ by: "series" }, #{ by: "sleeps" }, #{ by: "module" }, #{ by: "animation" },
    #{ by: "transition" }, #{ by: "storage" }, #{ by: "pieces" }, #{ by: "picture" },
] }, |row| {
    open("/settling.html");
    tap(row.by);
    assert_not("Went wrong");
});

// ends: failed assertion
// says: and went again
test("assert_not fails on a flash", || {
    open("/settling.html");
    tap("Flash");
    js("sleep(300)");
    assert_not("Went wrong");
});

// ends: uncertain no_assertion
test("the absence of words never seen proves nothing", || {
    open("/settling.html");
    tap("Note");
    assert_not("Went wrong");
});

// ends: uncertain no_assertion
test("the absence of words from an error page proves nothing", || {
    open("/settling.html");
    tap("Delete the draft");
    assert_not("Draft kept");
});

// ends: passed
test("work that repeats, or that is ignored, lets an action settle", || {
    open("/settling.html");
    for label in ["Poll", "Count", "Jitter", "Echo", "Scroll news", "Hang unheeded"] {
        tap(label);
        assert("Draft kept");
    }
});

// ends: failed assertion
// says: still waiting for GET
test("no verdict is drawn while a request hangs", || {
    open("/settling.html");
    tap("Hang");
    assert("Draft kept", #{ timeout_ms: 400 });
});

// ends: failed assertion
// says: did not appear anew
test("fresh refuses words that were there", || {
    open("/settling.html");
    tap("Note");
    assert("Draft kept", #{ fresh: true, timeout_ms: 200 });
});

// ends: failed assertion
// says: not in that part
test("within narrows both what is there and what appeared", || {
    open("/settling.html");
    tap("Note");
    assert("Sorrel", #{ within: #{ id: "aside" } });
    assert("Noted", #{ within: #{ id: "aside" }, timeout_ms: 200 });
});

// ends: passed
// finds: weak_assertion
test("asserting only what held before is weak", #{ data: [#{ by: "Note" }, #{ by: "Opening hours" }] }, |row| {
    open("/settling.html");
    tap(row.by);
    assert("Seed library");
});

// ends: passed
// finds: nothing
test("one assertion of something new is enough", || {
    open("/settling.html");
    tap("Note");
    assert("Seed library");
    assert("Noted");
});
