use reqwest::Method;

use crate::client::{Visitor, answer, each};

#[tokio::test]
async fn the_list_comes_in_batches_that_cover_every_product_once() {
    let visitor = Visitor::of_new_shop().await;
    let mut ids = Vec::new();
    for offset in [0, 8, 16, 24] {
        let batch = visitor.get(&format!("/api/products?offset={offset}")).await;
        assert_eq!(batch["total"], 24);
        ids.extend(each(&batch["items"], "id"));
    }
    assert_eq!(ids, (1..=24).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_search_needs_every_word_in_any_case_and_order() {
    let visitor = Visitor::of_new_shop().await;
    let names = async |query| each(&visitor.get(&format!("/api/products?q={query}")).await["items"], "name");
    assert_eq!(names("teapot").await, ["Coral teapot", "Teal teapot"]);
    assert_eq!(names("MUG+blue").await, ["Blue mug"]);
    assert!(names("blue+piano").await.is_empty());
}

#[tokio::test]
async fn a_category_is_sorted_by_price() {
    let listing = Visitor::of_new_shop().await.get("/api/products?category=garden&sort=dearest").await;
    assert_eq!(each(&listing["items"], "price"), [4400, 4200, 3700, 3600, 2900, 2800, 2600, 2400]);
}

#[tokio::test]
async fn related_products_share_the_category_and_leave_out_the_product() {
    let mug = Visitor::of_new_shop().await.get("/api/products/1").await;
    assert_eq!(each(&mug["related"], "id"), [2, 8, 9, 13]);
}

#[tokio::test]
async fn each_region_has_its_own_names_and_prices() {
    for (region, name, price) in [("US", "Blue mug", 1800), ("JP", "青いマグカップ", 2700), ("CN", "蓝色马克杯", 12600)]
    {
        let mug = Visitor::of_new_shop().await.in_region(region).get("/api/products/1").await;
        assert_eq!(mug["name"], name);
        assert_eq!(mug["price"], price);
    }
}

#[tokio::test]
async fn the_picked_region_wins_over_the_browsers_languages() {
    for (picked, languages, region) in
        [("CN", "ja-JP", "CN"), ("XX", "ja-JP,en;q=0.8", "JP"), ("", "fr, zh;q=0.5", "CN"), ("", "fr", "US")]
    {
        let visitor = Visitor::of_new_shop().await.in_region(picked);
        let (_, session) =
            answer(visitor.request(Method::GET, "/api/session").header("accept-language", languages)).await;
        assert_eq!(session["region"], region, "{picked:?}, {languages:?}");
    }
}
