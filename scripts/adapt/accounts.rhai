// Who a case can run as. A real project would write `password: secret("MEMBER_PASSWORD")`.

account("member", #{ user: "member@example.com", password: "demo-password", has: ["paid_order"] });
account("newcomer", #{ user: "newcomer@example.com", password: "demo-password", has: ["no_orders"] });

// It serves one case at a time.
account("buyer", #{ user: "newcomer@example.com", password: "demo-password", exclusive: true });

on_login(|account| {
    open("/login");
    fill(#{ "Email": account.user, "Password": account.password });
    tap("Sign in");
    assert("Your orders");
});
