import "lib/expect" as expect;

// ends: passed
test("a grid's row may hold several cards, or the cells of one", || {
    open("/bootstrap.html");
    expect::taps("Buy in the row with Loppers", "Loppers buy");
    expect::taps("Buy in the Dibber card", "Dibber buy");
    expect::misses("Buy in the row with Sieve");
    expect::misses("Buy next to Sieve");
    expect::taps("Order in the row with Labels", "Labels order");
    expect::taps("Reserve in the row with Cloche", "only reserve");
    expect::taps("Drop in the row with Net the peas", "task drop");
});

// ends: passed
test("a toolbar's button is not a row's", || {
    open("/bootstrap.html");
    expect::taps("Discard next to Frost", "Frost discard");
    expect::taps("Discard in the row with Hail", "Hail discard");
    expect::misses("Archive in the row with Summer");
    expect::misses("Archive next to Summer");
});

// ends: passed
test("a missing label is not parsed into something else", || {
    open("/bootstrap.html");
    expect::misses("Submit form");
    expect::misses("Archive item");
    expect::misses("Last name");
    expect::misses("Sort by price");
    expect::misses("Old hose");
    expect::misses("Delete");
    expect::misses("Active");
});

// ends: passed
test("tabs, stretched links and parts known by their class", || {
    open("/bootstrap.html");
    expect::taps("Care", "care");
    expect::taps("Pruning guide", "guide link");
    expect::taps("Tools in the footer", "bottom");
    expect::taps("Tools in the header", "top");
});

// ends: passed
test("an admin console's tables and menus", || {
    open("/admin.html");
    expect::taps("编辑 in the row with 李四", "李四 edit");
    expect::taps("Delete in the row with 张三", "张三 delete");
    expect::taps("More in the row with 李四", "李四 more");
    expect::taps("the 编辑 link in the first row", "张三 edit");
    expect::taps("Audit in the row with Fife", "Fife audit");
    assert_eq(text_of("Yield in the row with Rye"), "6 t");
    expect::taps("Configure for Rain", "rain");
    expect::misses("Configure for Weeds");
    expect::taps("Copy", "copy");
    expect::taps("Ann Lee", "ann");
});

// ends: passed
test("masks, editors and drop zones", || {
    open("/admin.html");
    expect::fills("Email", "email");
    expect::ticks("the privacy policy checkbox", "consent");
    fill("Card", "42424242");
    assert_eq(value_of("Card"), "4242 4242");
    fill("Story", "Once");
    fill("Story", "Twice");
    assert_eq(js("story.innerText.trim()"), "Twice");
    upload("Drop files here", "fixtures/list.txt");
    assert_eq(js("picker.files[0].name"), "list.txt");
});

// ends: failed target_blocked
// says: holds "123"
test("a field that drops some of the text is not filled", || {
    open("/admin.html");
    fill("Short code", "12345");
});
