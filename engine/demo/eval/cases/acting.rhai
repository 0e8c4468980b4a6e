// What follows each act checks it without the model.

test("two mugs", #{ tags: ["act"] }, || {
    open("/");
    act("Put two blue mugs in the cart");
    open("/cart");
    assert("Blue mug");
    assert("2 items");
});

test("a coupon", #{ tags: ["act"] }, || {
    open("/");
    act("Claim the coupon HELLO10");
    assert_request("POST /api/coupons*");
});

test("past orders", #{ tags: ["act"] }, || {
    open("/");
    act("Show the past orders of the account member");
    assert("Your orders");
});
