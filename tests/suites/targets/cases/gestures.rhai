import "lib/expect" as expect;

fn work_the_lists() {
    open("/gestures.html");
    swipe("left", #{ on: "Bulbs" });
    assert("Bulbs swiped away");
    long_press("Seeds");
    assert("Seeds held");
    drag("Plough", "Drill");
    assert_eq(texts(#{ css: "#order li" }), ["Harrow", "Drill", "Plough"]);
}

fn work_the_scrollers() {
    open("/gestures.html");
    swipe("up", #{ on: #{ id: "window" }, to: "Plot 14" });
    expect::taps("Plot 14", "plot 14");
    swipe("up", #{ on: "Plot 14", to: "Plot 21" });
    expect::taps("Plot 21", "plot 21");
    expect::taps("Tray 5", "tray 5");
}

// ends: passed
test("a mouse swipes, holds and drags rows", || work_the_lists());

// ends: passed
test("a finger swipes, holds and drags rows", #{ emulate: "phone" }, || work_the_lists());

// ends: passed
test("a wheel moves a virtual list", || work_the_scrollers());

// ends: passed
test("a finger moves a virtual list", #{ emulate: "phone" }, || work_the_scrollers());

// ends: failed target_missing
test("swiping to what never shows comes to an end", || {
    open("/gestures.html");
    swipe("up", #{ to: "Plot 999", timeout_ms: 400 });
});
