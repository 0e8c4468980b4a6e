// How to get to each place, and what may pop up on the way.

entry("product", |params| open(`/product/${params.id}`));

entry("checkout", |params| {
    go_to("product", params);
    tap("Add to cart");
    tap("the cart icon");
    tap("Go to checkout");
});

interrupt("We use cookies", || tap("Reject all"));
