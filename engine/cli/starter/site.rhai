// What every case shares: accounts, regions, entry paths and pop-ups. Take the // off what your site needs.

// account("member", #{ user: "member@example.com", password: secret("MEMBER_PASSWORD"), has: ["paid_order"] });

// on_login(|account| {
//     open("/login");
//     fill(#{ "Email": account.user, "Password": account.password });
//     tap("Sign in");
//     assert("Your account");
// });

// region("JP", #{ locale: "ja-JP", timezone: "Asia/Tokyo", words: #{ "Add to cart": "カートに入れる" } });

// entry("product", |params| open(`/product/${params.id}`));

// interrupt("We use cookies", || tap("Reject all"));
