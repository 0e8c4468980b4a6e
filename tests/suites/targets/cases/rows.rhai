import "lib/expect" as expect;

// ends: passed
test("cards made of plain boxes are rows", || {
    open("/cards.html");
    expect::taps("Add to cart in the row with Spade", "spade add");
    expect::taps("Add to cart for Rake", "rake add");
    expect::taps(#{ text: "Add to cart", near: "Spade" }, "spade add");
    expect::taps(#{ text: "Add to cart", within: "Spade" }, "spade add");
    expect::taps("Add to cart in the Rake card", "rake add");
    expect::taps("Add to cart in the row with Forged", "spade add");
    expect::taps("Add to cart in the row with $20.00", "spade add");
    expect::taps("Invite in the row with Cy", "cy invite");
    expect::taps("Invite next to Ann", "ann invite");
    expect::taps("Lock in the row with North shed", "north lock");
    expect::taps("Subscribe in the row with Plus", "plus buy");
    expect::taps(#{ text: "Subscribe", within: "Basic" }, "basic buy");
});

// ends: passed
test("a card that lacks the button does not borrow its neighbour's", || {
    open("/cards.html");
    expect::misses("Add to cart in the row with Hoe");
    expect::misses(#{ text: "Add to cart", near: "Hoe" });
    expect::misses(#{ text: "Add to cart", below: "Hoe" });
    expect::misses(#{ text: "Add to cart", within: "Hoe" });
    expect::misses("Invite in the row with Bo");
    expect::misses("Invite next to Bo");
    expect::misses("Invite in the row with Di");
    expect::misses("Invite next to Di");
    expect::misses("Lock in the row with South shed");
    expect::misses("Lock next to South shed");
    expect::misses("Subscribe in the row with Estate");
    expect::misses("Reply in the row with Gus");
});

// ends: passed
test("rows with no element of their own go by the layout", || {
    open("/cards.html");
    expect::taps("Book in the row with Friday", "friday");
    expect::taps("Book next to Monday", "monday");
    expect::misses("Book in the row with Tuesday");
    expect::misses("Book next to Tuesday");
    expect::taps("Change in the row with Language", "language");
    expect::taps("Change next to Nickname", "nickname");
    expect::misses("Change in the row with Plot");
});

// ends: passed
test("a board has columns, and a thread has replies", || {
    open("/cards.html");
    expect::taps("Open in the row with Mow lawn", "todo mow open");
    expect::taps("Open in the row with Prune roses", "doing prune open");
    expect::taps("New card in the In progress column", "doing new");
    expect::taps(#{ text: "Open", within: "In progress" }, "doing prune open");
    expect::taps(#{ text: "Open", within: "To do", nth: 2 }, "todo mow open");
    expect::taps(#{ text: "Open", below: "To do" }, "todo weed open");
    expect::misses(#{ text: "Open", within: "Done" });
    expect::misses(#{ text: "Open", below: "Done" });
    expect::misses("New card next to Done");
    expect::taps("Reply in the row with Edda", "first reply");
    expect::taps("Reply in the row with Finn", "first nested reply");
});

// ends: passed
test("table rows, nested or spanned", || {
    open("/tables.html");
    expect::taps("Edit in the row with Jon", "Jon edit");
    expect::taps("Edit in the row with kim@plot.test", "Kim edit");
    expect::taps("Edit in the second row", "Jon edit");
    expect::taps("Edit in the last row of Members", "Kim edit");
    expect::taps("Edit in the Jon row", "Jon edit");
    expect::taps("Edit in the row with Kim and Pia", "Kim edit");
    expect::taps("Remove in the row with Kim", "Kim remove");
    expect::misses("Remove in the row with Ida");
    expect::misses(#{ text: "Remove", right_of: "Ida" });
    expect::taps("Harvest in the row with Pear", "pear pick");
    expect::taps("Harvest in the row with Greens", "leek pick");
    expect::taps("Ship in the row with #1002", "1002 ship");
    expect::taps("Ship in the row with 1003", "1003 ship");
    expect::taps("Ship in the row with Canes", "1001 ship");
    expect::taps("Refund in the row with Canes", "1001 canes refund");
    expect::taps("Water in the row with Bed 30", "30 water");
    expect::taps("Water in the row with Bed 3", "3 water");
    expect::taps("the 21st Water button", "21 water");
});

// ends: passed
test("a field in a table answers to its column", || {
    open("/tables.html");
    expect::ticks("Write in the row with Jon", "writeJon");
    expect::ticks("the first checkbox in the row with Kim", "pickKim");
    expect::ticks("the checkbox next to Ida", "pickIda");
    expect::fills("Quantity in the row with Chard", "chardQuantity");
    expect::fills("Note for Kale", "kaleNote");
    assert_eq(text_of("Role in the row with Jon"), "Editor");
    assert_eq(count(#{ role: "row", within: "Crops" }), 3);
});

// ends: passed
test("an item of a tree is a row apart from its children", || {
    open("/tables.html");
    expect::taps("src", "src name");
    expect::taps("main.c", "src main name");
    expect::taps("Rename in the row with src", "src rename");
    expect::taps("Rename next to main.c", "src main rename");
    expect::misses("Rename in the row with locked.c");
    expect::misses("Rename in the row with vendor");
});

// ends: broken target_ambiguous
test("a cell that spans two rows names both", || {
    open("/tables.html");
    tap("Harvest in the row with Fruit", #{ timeout_ms: 300 });
});

// ends: broken target_ambiguous
// says: Kim
test("words that stand in two rows name neither", || {
    open("/tables.html");
    tap("Edit in the row with Pia", #{ timeout_ms: 300 });
});

// ends: passed
test("a thousand rows", || {
    open("/long.html");
    expect::taps("Sell in the row with Lot 432", "432 sell");
    expect::taps("the last Sell button", "1000 sell");
    expect::ticks("the checkbox next to Lot 77", "pick77");
    assert_eq(count("Sell"), 1000);
});
