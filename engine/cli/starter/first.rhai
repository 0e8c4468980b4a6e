test("the front page opens", || {
    open("/");

    // Name things by the words that you see, and assert what each step brings about:
    //
    // fill("the search box", "lamp");
    // press("Enter");
    // tap("Add to cart");
    // assert("Added to cart");
});
