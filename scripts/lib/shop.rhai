// Steps that several cases share. Use them with: import "lib/shop" as shop;

// From any page: finds a product and puts one in the cart.
fn add_to_cart(product) {
    fill("the search box", product);
    press("Enter");
    tap(product);
    tap("Add to cart");
}

fn fill_address() {
    fill(#{
        "Name": "Test Buyer",
        "Email": "buyer@example.com",
        "Address": "1 Example Street",
        "Postcode": region()?.postcode ?? "10001",
    });
}
