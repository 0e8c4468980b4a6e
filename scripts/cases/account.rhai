// Accounts and their states are declared in adapt/accounts.rhai. A case starts signed in.

test("a member sees what is paid", #{ account: "member", regions: ["US", "JP", "CN"] }, || {
    open("/orders");
    assert("Paid");
});

// With no account named, any that has the state will do.
test("someone new has no orders", #{ needs: ["no_orders"] }, || {
    open("/orders");
    assert("No orders yet");
});

test("a locked account is turned away", || {
    open("/login");
    fill(#{ "Email": "locked@example.com", "Password": "demo-password" });
    tap("Sign in");
    assert("This account is locked");
});
