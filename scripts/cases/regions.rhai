// One script for three regions. adapt/regions.rhai translates its words.

import "lib/shop" as shop;

test("a mug has its local price", #{ regions: ["US", "JP", "CN"], tags: ["smoke"] }, || {
    open("/");
    assert(region().mug_price);
    tap("Blue mug");
    choose("Quantity", "2");
    tap("Add to cart");
    tap("the cart icon");
    assert("2 items");
});

test("a buyer orders", #{ account: "buyer", regions: ["US", "JP", "CN"] }, || {
    go_to("checkout", #{ id: 1 });
    shop::fill_address();
    tap("Place order");
    assert("Thank you");
});
