import "lib/shop" as shop;

before_each(|| {
    shop::visit("/product/2");
    tap("Add to cart");
});

test("a guest orders with a coupon", #{ tags: ["smoke", "visual"] }, || {
    step("claim the coupon", || {
        tap("Coupons");
        tap("Claim in the row with HELLO10");
        assert("Coupon claimed");
    });

    step("see it lower the total", || {
        tap("the cart icon");
        assert("$48.20");                    // $48.00, less 10%, and $5.00 for shipping
    });

    step("check out", || {
        tap("Go to checkout");
        shop::fill_address();
        choose("Delivery", "Express");
        assert("$55.20");
        tap("Place order");
        assert("Thank you");
        assert_request("POST /api/orders", #{ json: #{ delivery: "express" }, count: 1 });
    });

    diff("order-confirmed", #{ mask: ["Order number"] });    // the number is new each time
});

test("a short postcode is refused", || {
    open("/checkout");
    shop::fill_address();
    fill("Postcode", "123");
    tap("Place order");
    assert("Enter a valid postcode");
    assert_not("Thank you");
});
