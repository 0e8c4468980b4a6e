// States that are hard to get from a real back end. A mock that is never hit makes its case uncertain.

test("a day with no coupons", || {
    mock("GET /api/coupons", #{ json: [] });
    open("/");
    tap("Coupons");
    assert("No coupons today");
});

test("a price is cut", || {
    // A patch keeps the real reply and changes only what it names.
    mock("GET /api/products/3", #{ patch: #{ price: 4950 } });
    open("/");
    tap("Yellow lamp");
    assert("$49.50");
});

test("stock runs out", || {
    // A closure builds its reply from the request.
    mock("POST /api/cart", |request| {
        let message = `We don't have ${request.json.qty} in stock`;
        #{ status: 409, json: #{ error: message } }
    });
    go_to("product", #{ id: 1 });
    choose("Quantity", "5");
    tap("Add to cart");
    assert("We don't have 5 in stock");
    assert_not("Added to cart");
});
