fn compare_with(page, patience) {
    open("/shop.html");
    let card = capture(#{ id: "kite" });
    open(`/shop.html?${page}`);
    assert_consistent(card, #{ timeout_ms: patience });
}

// ends: passed
// finds: nothing
test("the same product agrees, however it is shown", #{ data: [
    #{ page: "same" }, #{ page: "crop=0.3" }, #{ page: "quality=0.3" }, #{ page: "price=$24" }, #{ page: "painted" },
    #{ page: "extra=40" }, #{ page: "price=Was $29.00, now $24.00" }, #{ page: "note=Members: $20.00" },
] }, |row| compare_with(row.page, 15000));

// ends: failed assertion
// says: the price here is $29.00, not $24.00
// finds: inconsistent
test("the right price on a related item doesn't count", #{ data: [
    #{ page: "price=$29.00" }, #{ page: "price=$29.00&painted" },
] }, |row| compare_with(row.page, 0));

// ends: failed assertion
// says: the price here is $29.00, not $24.00
test("nor does an old price, a saving or a member's price", #{ data: [
    #{ page: "price=Was $24.00, now $29.00" }, #{ page: "price=$29.00&note=You save $24.00" },
    #{ page: "price=$29.00&note=Members: $24.00" },
] }, |row| compare_with(row.page, 0));

// ends: failed assertion
// says: is only beside it
test("a product that is only among those recently viewed is not on its page", || compare_with("gone", 0));

// ends: failed assertion
// says: other colours
test("a recoloured picture disagrees", || compare_with("colour=%23282", 0));

// ends: failed assertion
// says: is not the card's
test("another picture disagrees", || compare_with("shape=boat", 0));

// ends: failed assertion
// says: is not the card's
test("a small right picture by the price doesn't excuse a wrong main one", #{ data: [
    #{ page: "shape=boat&extra=40" }, #{ page: "shape=boat&extra=120" },
] }, |row| compare_with(row.page, 0));

// ends: failed assertion
// says: Red kite XL
test("another title disagrees", || compare_with("title=Red kite XL", 0));
