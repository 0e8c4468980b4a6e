// The narrow layout, with touch.

test("the gallery follows a finger", #{ emulate: "phone" }, || {
    go_to("product", #{ id: 5 });
    swipe("left", #{ on: "Gallery" });
    assert("2 of 3");
    swipe("left", #{ on: "Gallery" });
    assert("3 of 3");
    swipe("right", #{ on: "Gallery" });
    assert("2 of 3");
});

test("the cart looks right on a phone", #{ emulate: "phone", tags: ["visual"] }, || {
    go_to("product", #{ id: 7 });
    tap("Add to cart");
    tap("the cart icon");
    assert("1 item");
    diff("phone-cart");                      // `truetap run --update` makes the baseline
});
