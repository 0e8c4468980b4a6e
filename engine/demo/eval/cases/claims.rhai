// Each is tagged with whether it is true.

for it in [
    ["/", "Products are shown with pictures and prices", "true"],
    ["/product/1", "The product costs less than 20 dollars", "true"],
    ["/cart", "There is nothing in the cart", "true"],
    ["/login", "The page asks for a password", "true"],
    ["/", "The page says that the shop is closed", "false"],
    ["/product/1", "The product in the picture is yellow", "false"],
    ["/product/2", "The product costs less than 20 dollars", "false"],
    ["/login", "The user is signed in", "false"],
] {
    test(`${it[1]} (${it[0]})`, #{ tags: [it[2]] }, || {
        open(it[0]);
        assert_ai(it[1]);
    });
}

for it in [["The app confirmed that the product was added", "true"], ["The app showed an error", "false"]] {
    test(it[0], #{ tags: [it[1]] }, || {
        open("/product/1");
        tap("Add to cart");
        assert_ai(it[0]);
    });
}
