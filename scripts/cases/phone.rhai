// The narrow layout, with touch.

import "lib/shop" as shop;

test("the gallery follows a finger", #{ emulate: "phone" }, || {
    shop::visit("/product/5");
    swipe("left", #{ on: "Gallery" });
    assert("2 of 3");
    swipe("left", #{ on: "Gallery" });
    assert("3 of 3");
    swipe("right", #{ on: "Gallery" });
    assert("2 of 3");
});

test("the cart looks right on a phone", #{ emulate: "phone", tags: ["visual"] }, || {
    shop::visit("/product/7");
    tap("Add to cart");
    tap("the cart icon");
    assert("1 item");
    diff("phone-cart");                      // `truetap run --update` makes the baseline
});
