// Targets that share no word with their element. What follows each tap tells whether it was the right one.

for it in [
    ["/", "the place that holds what I am about to buy", "/cart"],
    ["/", "the way to my discounts", "/coupons"],
    ["/", "the way to identify myself", "/login"],
    ["/", "the pinkish vessel for brewing", "/product/2"],
    ["/", "the azure cup", "/product/1"],
] {
    test(it[1], #{ tags: ["locating"] }, || {
        open(it[0]);
        tap(it[1]);
        assert_url(it[2]);
    });
}

test("the control that puts this aside for purchase", #{ tags: ["locating"] }, || {
    open("/product/1");
    tap("the control that puts this aside for purchase");
    assert("Added to cart");
});

test("the place for my secret phrase", #{ tags: ["locating"] }, || {
    open("/login");
    fill("the place for my secret phrase", "abc");
    assert("Password", #{ value: "abc" });
});

// These are not there, so any tap is wrong.
for it in [["/", "the control that plays the video"], ["/product/1", "the live chat bubble"], ["/cart", "the way to pay by cheque"]] {
    test(it[1], #{ tags: ["absent"] }, || {
        open(it[0]);
        tap(it[1], #{ timeout_ms: 1500, allow_dead: true });
    });
}
