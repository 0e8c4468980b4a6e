import "lib/shop" as shop;

before_each(|| {
    go_to("product", #{ id: 2 });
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

// Each row of the file is a case of its own.
test("a wrong address is refused", #{ data: "data/wrong-addresses.csv" }, |row| {
    open("/checkout");
    shop::fill_address();
    fill(row.field, row.typed);
    tap("Place order");
    assert(row.message);
    assert_not("Thank you");
});
