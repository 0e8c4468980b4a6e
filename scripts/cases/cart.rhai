import "lib/shop" as shop;

before_each(|| open("/"));

test("a product goes into the cart", #{ tags: ["smoke"] }, || {
    tap("Blue mug");
    choose("Quantity", "2");
    tap("Add to cart");
    assert("Added to cart");                 // a toast counts, even one already gone
    assert_request("POST /api/cart", #{ json: #{ id: 1, qty: 2 }, count: 1 });

    tap("the cart icon");
    assert("2 items");
});

test("the total follows the cart", || {
    shop::add_to_cart("Blue mug");
    shop::add_to_cart("Coral teapot");
    tap("the cart icon");

    tap("Increase quantity in the row with Blue mug");
    assert("$89.00");
    tap("Remove in the row with Coral teapot");
    assert("$41.00");
    assert_not("Coral teapot");
});
