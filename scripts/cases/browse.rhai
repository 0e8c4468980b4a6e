// Finding things: tap, fill, choose and swipe, all by the words on the screen.

before_each(|| {
    open("/");
    tap("Reject all");
});

test("a search finds both teapots", #{ tags: ["smoke"] }, || {
    fill("the search box", "teapot");
    press("Enter");
    assert("2 products");
    assert("Teal teapot");
    assert_not("Blue mug");
});

test("sorting by price brings up the cheapest", || {
    choose("Sort by", "Lowest price");
    assert("Sage candle");
    assert_not("Yellow lamp");
});

test("the list grows as it is scrolled", || {
    swipe("up", #{ to: "Coral birdhouse" });
    assert("You have seen everything");
});

// Each row is a case of its own.
let regions = [
    #{ name: "日本", mug: "青いマグカップ", price: "￥2,700" },
    #{ name: "中国", mug: "蓝色马克杯", price: "¥126.00" },
];

test("a region has its own words and prices", #{ data: regions }, |region| {
    choose("Region", region.name);
    assert(region.mug);
    assert(region.price);
});
