// ends: passed
test("assert_request takes a subset of the body and an exact count", || {
    open("/api.html");
    tap("Order");
    tap("Order");
    assert_request("POST /echo", #{ json: #{ qty: 2 }, count: 2 });
});

// ends: passed
test("assert_request reads a body that is a blob, or a cloned request's", || {
    open("/api.html");
    js(`fetch("/echo?blob", { method: "POST", body: new Blob(['{"qty":1}']) }).then(() => 0)`);
    js(`fetch(new Request("/echo?clone", order).clone()).then(() => 0)`);
    assert_request("POST /echo?blob", #{ json: #{ qty: 1 } });
    assert_request("POST /echo?clone", #{ json: #{ qty: 2 } });
});

// ends: failed assertion
// says: but with the body
test("assert_request fails on another body", || {
    open("/api.html");
    tap("Order");
    assert_request("POST /echo");
    assert_request("POST /echo", #{ json: #{ qty: 3 }, timeout_ms: 200 });
});

// ends: failed assertion
// says: sent 2 times, not 1
test("assert_request fails on a request sent twice", || {
    open("/api.html");
    double_tap("Order");
    assert_request("POST /echo", #{ count: 1 });
});

// ends: passed
test("http shares the page's cookies both ways", || {
    open("/plain.html");
    js(`document.cookie = "from=page"`);
    http("GET", "/reply?header=set-cookie:by=script");
    let reply = http("POST", "/echo", #{ json: #{ qty: 2 } });
    assert_eq(json(reply.json.body).qty, 2);
    assert(reply.json.headers.cookie.contains("from=page"));
    assert(js("document.cookie").contains("by=script"));
    assert_eq(http("GET", "/missing").status, 404);
});

// ends: passed
test("js gives an expression's value, from the page's own world", || {
    open("/plain.html");
    assert_eq(js("typeof say"), "function");
    assert_eq(js("{ a: 1, b: [null] }"), #{ a: 1, b: [()] });
    assert_eq(js("sleep(10).then(() => 'later')"), "later");
    assert_eq(js("await sleep(10).then(() => 2)"), 2);
});

// ends: broken script_error
// says: ReferenceError
test("js that throws is a mistake", || {
    open("/plain.html");
    js("missing()");
});

// ends: passed
test("set_clock holds on this page and the next", || {
    let day = "new Date().toISOString().slice(0, 10)";
    set_clock("2031-03-01T09:00:00Z");
    open("/plain.html");
    assert_eq(js(day), "2031-03-01");
    set_clock("1999-12-31");
    assert_eq(js(day), "1999-12-31");
    reload();
    assert_eq(js(day), "1999-12-31");
    assert(js("new Date(0).getTime() === 0 && new Date().constructor === Date"));
});
