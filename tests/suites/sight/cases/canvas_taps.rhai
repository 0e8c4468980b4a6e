// ends: passed
// finds: nothing
test("a changed digit, and a dot that has only moved, are effects", #{ data: [
    #{ scene: "still" }, #{ scene: "spinner" },
] }, |row| {
    open(`/canvas.html?${row.scene}`);
    tap("Add a seat");
    tap("Swap");
    assert("Seats: 2");
});

// ends: failed dead_tap
test("a ripple and what was moving anyway are no effect", #{ data: [
    #{ scene: "still", on: "Nothing" }, #{ scene: "still", on: "Ripple" }, #{ scene: "spinner", on: "Nothing" },
] }, |row| {
    open(`/canvas.html?${row.scene}`);
    tap(row.on);
});

// ends: passed
test("histograms can't see a move, and do see another page", || {
    open("/canvas.html");
    let before = capture();
    tap("Swap");
    assert_eq(similarity(before, capture()).chi_square, 0.0);
    open("/layout.html?words-on-a-hero");
    assert(similarity(before, capture()).chi_square > 0.0);
});
