import "lib/expect" as expect;

// ends: passed
test("a field answers to the words that a person takes for its label", || {
    open("/fields.html");
    expect::fills("First name", "given");
    expect::fills("Nickname", "nick");
    expect::fills("Company", "company");
    expect::fills("Website", "site");
    expect::fills("Reference", "reference");
    expect::fills("Depth", "depth");
    expect::fills("Width", "width");
    expect::fills("Password", "password");
    expect::fills("Weight", "weight");
    expect::fills("Street in Shipping", "shippingStreet");
    expect::fills(#{ text: "Street", within: "Billing" }, "billingStreet");
    expect::fills("メールアドレス", "mail");
    expect::fills("お名前", "namae");
    expect::fills("手机号", "shouji");
    expect::fills("Notes", "notes");
    assert_eq(value_of("the focused field"), "to notes");
});

// ends: passed
test("words that belong to something else fill nothing", || {
    open("/fields.html");
    fill("Account number", "1", #{ optional: true, timeout_ms: 150 });
    fill("Phone", "1", #{ optional: true, timeout_ms: 150 });
    assert_eq(value_of("Memo") + value_of("Phone extension"), "");
});

// ends: passed
test("styled checkboxes, switches and radio buttons", || {
    open("/fields.html");
    expect::ticks("I accept the terms of sale and all that follows from them", "terms");
    expect::ticks("Newsletter", "news");
    expect::ticks("Gift wrap", "gift");
    expect::ticks("Remember me", "remember");
    expect::ticks("Rain alerts", "rain");
    expect::ticks("the switch next to Frost alerts", "frost");
    expect::ticks("Dark mode", "dark");
    expect::ticks("Shade", "shade");
    expect::ticks("Sand", "sand");
    expect::ticks("Express", "express");
    expect::ticks("No in Own a shed?", "shedNo");
    expect::ticks(#{ text: "Yes", below: "Own a pond?" }, "pondYes");
    assert_eq([value_of("Sun"), value_of("Wind"), value_of("Clay")], [false, false, false]);
});

// ends: passed
test("a map fills every kind of field", || {
    open("/fields.html");
    fill(#{
        "Own a shed?": "Yes", "Own a pond?": "No", "Newsletter": true,
        "Born": "1990-04-01", "Plan": "fixtures/list.txt",
    });
    assert_eq(js("[shedYes.checked, pondNo.checked, news.checked]"), [true, true, true]);
    assert_eq(js("[born.value, plan.files[0].name]"), ["1990-04-01", "list.txt"]);
    assert_eq(value_of("Own a shed?"), "Yes");
});

// ends: passed
test("lists that open on a tap", || {
    open("/choices.html");
    expect::chooses("Size", "Large", "Large");
    assert_eq(value_of("Size"), "Large");
    expect::chooses("Finish", "Gloss", "Gloss");
    expect::chooses("Timber", "Larch", "Larch");
    expect::chooses("Timber", "Larch", "Larch");
    expect::chooses("Owner", "Bo", "Bo");
    assert_eq(value_of("Owner"), "Bo");
    fill(#{ "Owner": "Ann", "Size": "Small" });
    assert_eq(texts(#{ css: ".face" }).extract(0, 4), ["Small", "Gloss", "Larch", "Ann"]);
});

// ends: passed
test("lists that answer to typing", || {
    open("/choices.html");
    expect::chooses("City", "Lyon", "Lyon");
    fill("City", "York");
    assert_eq(js("lastReached()"), "York");
    expect::chooses("Herb", "Thyme", "Thyme");
    expect::chooses("Herb", "Basil", "Basil");
});

// ends: passed
test("selects, plain or dressed up", || {
    open("/choices.html");
    choose("Sort by", "Price: high to low");
    choose("Country", "Norway");
    choose("Month", "June");
    choose("Zones", "West");
    assert_eq(js("[sort.selectedIndex, country.value, month.value, zones.value]"), [2, "Norway", "June", "West"]);
    expect::chooses("County", "Fife", "Fife");
});
