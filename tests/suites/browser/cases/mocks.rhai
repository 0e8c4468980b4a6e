// ends: passed
// finds: nothing
test("a map gives the reply", #{ data: [
    #{ reply: #{ status: 404, json: #{ name: "Moss" } }, words: "404 Moss at no cost" },
    #{ reply: #{ patch: #{ price: 9 } }, words: "200 Fern at 9 cost" },
    #{ reply: #{ file: "fixtures/plants.json" }, words: "200 From a file" },
    #{ reply: #{ abort: true }, words: "Offline" },
] }, |row| {
    mock("GET /plant.json", row.reply);
    open("/api.html");
    tap("Look up");
    assert(row.words);
});

// ends: passed
test("a closure is given the request", || {
    mock("POST /echo", |request| #{ json: #{ name: request.json.seed, price: request.json.qty * 3 } });
    mock("/plant.json", |request| #{ json: #{ name: request.query.lang } });
    open("/api.html");
    tap("Order");
    assert("Kale at 6 cost");
    tap("Look up");
    assert("200 en");
});

// ends: passed
test("the newest rule wins until its times are used", || {
    open("/api.html");
    mock("/plant.json", #{ json: #{ name: "Older" }, times: 1 });
    mock("/plant.json", #{ json: #{ name: "Newer" }, times: 1 });
    for name in ["Newer", "Older", "Fern"] {
        tap("Look up");
        assert(name, #{ fresh: true });
    }
});

// ends: failed assertion
// says: "Slow" appeared
test("a delayed reply is waited for", || {
    mock("/plant.json", #{ json: #{ name: "Slow" }, delay_ms: 400 });
    open("/api.html");
    tap("Look up");
    assert_not("Slow");
});

// ends: passed
test("another origin's preflight is answered and is no hit", || {
    mock("POST /orders", #{ json: #{ name: "Abroad" }, times: 1 });
    open("/api.html");
    tap("Order abroad");
    assert("200 Abroad");
    assert_request("/orders", #{ count: 1 });
});

// ends: passed
test("mocks reach frames, tabs and workers", #{ data: [
    #{ page: "/frames.html?nested", taps: ["Look up"] },
    #{ page: "/tabs.html", taps: ["Pay in a tab", "Look up"] },
    #{ page: "/api.html", taps: ["Ask a worker"] },
] }, |row| {
    mock("/plant.json", #{ json: #{ name: "Moss" } });
    open(row.page);
    for label in row.taps {
        tap(label, #{ allow_dead: true });
    }
    assert("Moss");
});

// ends: passed
test("a new tab's first request is mocked", || {
    mock("/other.html", #{ body: "Closed today" });
    open("/tabs.html");
    tap("Hours in a tab");
    assert("Closed today");
});

// ends: passed
test("a mock wins over a service worker", || {
    open("/api.html");
    tap("Install");
    assert("Installed");
    tap("Look up");
    assert("From the cache");
    mock("/plant.json", #{ json: #{ name: "Moss" } });
    tap("Look up");
    assert("Moss");
});

// ends: uncertain mock_unused
// says: "POST /plant.json"
test("a rule that never hits leaves the case uncertain", || {
    mock("/never", #{ json: [], optional: true });
    mock("POST /plant.json", #{ json: [] });
    open("/api.html");
    tap("Look up");
    assert("Fern");
});
