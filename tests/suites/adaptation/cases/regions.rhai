const HU = #{ regions: ["HU"] };

// ends: passed
test("each region has its own locale and zone", #{ regions: ["US", "HU"] }, || {
    open("/shelf.html");
    assert_eq(js("navigator.language"), region().locale);
    assert_eq(js("Intl.DateTimeFormat().resolvedOptions().timeZone"), region().timezone);
});

// ends: passed
test("place, headers and cookies hold from the first request", HU, || {
    open("/echo");
    assert(`"x-market":"hu"`);
    assert("market=hu");
    assert_eq(http("GET", "/echo").json.headers["x-market"], "hu");
    assert_eq(js("new Promise((give) => navigator.geolocation.getCurrentPosition((at) => give(at.coords.latitude)))"),
        47.5);
    assert_eq(region().currency, "HUF");
});

// ends: passed
test("a case with no region gets nothing of another's", || {
    open("/echo");
    assert_not("market");
    assert_eq([region(), account()], [(), ()]);
});

// ends: passed
test("words are translated in phrases, rows, options and slots", HU, || {
    go_to("shelf");
    assert("12 results");
    assert("Cart (2)");
    choose("Colour", "Green");
    assert("Colour", #{ value: "Green" });
    tap("the Remove button in the row with Teapot");
    assert("Removed Teapot");
    assert_not("Removed Blue mug");
    tap(#{ text: "Remove", near: "Blue mug" });
    assert(#{ id: "status" }, #{ text: "Removed Blue mug" });
});

// ends: passed
test("a typed value is not translated", HU, || {
    go_to("shelf");
    fill(#{ "Name": "Green", "the search box": "Teapot" });
    assert("Name", #{ value: "Green" });
    assert_eq(value_of("Search"), "Teapot");
});

// ends: failed assertion
test("a count is not lost in translation", HU, || { go_to("shelf"); assert("Cart (3)", #{ timeout_ms: 200 }); });

// ends: failed assertion
test("nor is a slot", HU, || { go_to("shelf"); assert("2 results", #{ timeout_ms: 200 }); });

// ends: failed assertion
// says: Súgó
test("asserted words don't fall back", HU, || { go_to("shelf"); assert("Help", #{ timeout_ms: 200 }); });

// ends: failed target_missing
// says: which in HU is "Súgó"
test("nor does a target", HU, || { go_to("shelf"); tap("Help", #{ timeout_ms: 200 }); });

// ends: excluded precondition
// says: no region is named "BR"
test("an unknown region", #{ regions: ["BR"] }, || assert(true));
