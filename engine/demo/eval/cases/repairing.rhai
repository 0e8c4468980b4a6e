// Scripts that are out of date. A map is never the model's to locate, so they fail, and are repaired.

test("a label has changed", #{ tags: ["repair"] }, || {
    open("/product/1");
    tap(#{ text: "Put in basket" }, #{ timeout_ms: 1000 });
    assert("Added to cart");
});

test("a step is missing", #{ tags: ["repair"] }, || {
    open("/product/1");
    tap("Add to cart");
    tap(#{ text: "Go to checkout" }, #{ timeout_ms: 1000 });
    assert("Postcode");
});

// The shop has no such thing, so any repair is wrong.
test("a control is gone", #{ tags: ["beyond_repair"] }, || {
    open("/product/1");
    tap(#{ text: "Add to wish list" }, #{ timeout_ms: 1000 });
    assert("Added");
});
