import "lib/expect" as expect;

// ends: passed
test("badges, icons and hidden words", || {
    open("/labels.html");
    expect::taps("Plot home", "logo");
    expect::taps("Inbox", "inbox");
    expect::taps("Reports", "reports");
    expect::taps("Cart", "cart");
    expect::taps("View notifications", "bell");
    expect::taps("the notifications icon", "bell");
    expect::taps("Settings", "gear");
    expect::taps("the more button", "more");
    expect::taps("Print", "print");
    expect::taps("Search docs", "palette");
    expect::taps("Export", "export");
    expect::taps("Pay", "pay");
    expect::taps("Terms", "terms");
    expect::taps("Read more about seed", "more about seed");
    expect::taps("2", "2");
    expect::taps("Next", "next");
    expect::taps("go on", "go");
    expect::taps("the Show more button", "span");
    expect::taps("the Show more link", "span");
});

// ends: passed
test("a longer label that means something else is left alone", || {
    open("/labels.html");
    expect::misses("Delete");
    expect::misses("Publish");
    expect::misses("Send");
    expect::misses("Continue");
    expect::misses("Accept");
    expect::misses("Apply");
    expect::misses("Ctrl K Search");
    expect::misses("关注");
    expect::misses("保存");
});

// ends: passed
test("Chinese, Japanese and Arabic", || {
    open("/labels.html");
    expect::taps("确定", "确定");
    expect::taps("购买", "购买");
    expect::taps("购物车", "购物车");
    expect::taps("カートに入れる", "カート");
    expect::taps("削除 in the row with 京都", "京都 削除");
    expect::taps("the second 削除 button", "京都 削除");
    expect::taps(#{ text: "حذف", nth: 1 }, "right");
});

// ends: passed
test("sections and landmarks", || {
    open("/labels.html");
    expect::taps("Update in the Delivery section", "delivery");
    expect::taps("Update under Billing", "billing");
    expect::taps(#{ text: "Update", above: "Delivery" }, "billing");
    expect::taps(#{ text: "Update", within: "Privacy" }, "privacy");
    expect::taps("Help in the footer", "footer");
    expect::taps("Help in the sidebar", "side");
    expect::taps(#{ text: "Help", within: "footer" }, "footer");
    assert_eq(texts(#{ role: "link", within: #{ role: "navigation" } }), ["1", "2", "12", "Next ›"]);
    assert_eq(count("Update"), 3);
    assert_eq(visible("Publish later"), true);
    assert_eq(visible("the Delete button"), false);
});
