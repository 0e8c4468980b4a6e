const DOWNLOAD = "/reply?header=content-disposition:attachment&body=seeds";

// ends: passed
test("back and reload follow pages and fragments", || {
    open("/plain.html");
    open("/plain.html#top");
    tap("Loans");
    assert_url("/plain.html#loans");
    back();
    assert_url("/plain.html#top");
    tap("Opening hours");
    reload();
    assert("Open on Sundays", #{ fresh: true });
    back();
    assert_not("Open on Sundays");
});

// ends: passed
test("back follows a page's own routes", || {
    open("/tabs.html");
    tap("Route");
    assert_url("/routed");
    back();
    assert("Came back");
});

// ends: broken script_error
// says: no earlier page
test("back needs an earlier page", || {
    open("/plain.html");
    back();
});

// ends: passed
test("an empty reply or a download leaves the page as it was", || {
    open("/tabs.html");
    open("/reply?status=204");
    open(DOWNLOAD);
    for label in ["No content", "Export", "Export in a tab"] {
        tap(label);
        assert("First tab");
    }
    assert_url("/tabs.html");
});

// ends: failed http_status
// says: answered 503
test("open fails on an error status", #{ data: [#{ body: "" }, #{ body: "Sorry" }] }, |row| {
    open(`/reply?status=503&body=${row.body}`);
});

// ends: passed
// finds: nothing
test("open accepts the status that it is given, after a redirect too", || {
    open("/reply?status=302&header=location:/missing.html", #{ status: 404 });
    assert("Not found");
    assert_url("/missing.html");
});

// ends: failed http_status
// says: answered 200, not 404
test("open fails on any other status than the one given", || {
    open("/plain.html", #{ status: 404 });
});

// ends: passed
test("a page that asks before it is left is left", || {
    open("/tabs.html");
    on_dialog("dismiss");
    tap("Guard");
    open("/other.html");
    assert("Open on Sundays");
});

// ends: passed
// finds: nothing
test("a new tab becomes current until it is closed", || {
    open("/tabs.html");
    tap("Hours in a tab");
    assert("Open on Sundays");
    assert_not("First tab");
    close_tab();
    assert("First tab");
    tap("Print view");
    assert("Ready to print");
});

// ends: passed
test("a popup that closes itself returns to its opener", || {
    open("/tabs.html");
    tap("Sign in");
    tap("Allow");
    assert("Signed in");
    assert_url("/tabs.html");
});

// ends: failed assertion
test("a tab with nothing in it doesn't show its opener's words", || {
    open("/tabs.html");
    tap("Nothing in a tab");
    assert("First tab", #{ timeout_ms: 500 });
});

// ends: broken script_error
// says: the only tab
test("the only tab can't be closed", || {
    open("/tabs.html");
    close_tab();
});
