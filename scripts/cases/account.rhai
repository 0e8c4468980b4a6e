import "lib/shop" as shop;

// Each row is a case of its own.
let accounts = [
    #{ email: "member@example.com", sees: "Paid" },
    #{ email: "newcomer@example.com", sees: "No orders yet" },
    #{ email: "locked@example.com", sees: "This account is locked" },
];

test("signing in shows the state of the account", #{ data: accounts }, |row| {
    shop::visit("/");
    tap("Orders");
    shop::sign_in(row.email);
    assert(row.sees);
});
