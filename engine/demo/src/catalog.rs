//! What the shop sells. A product is a kind of thing in a colour.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::art;
use crate::region::{Region, Translated};

static CATALOG: LazyLock<Catalog> =
    LazyLock::new(|| serde_json::from_str(include_str!("../catalog.json")).expect("catalog.json is valid"));

#[derive(Deserialize)]
struct Catalog {
    colours: HashMap<String, Colour>,
    kinds: HashMap<String, Kind>,
    products: Vec<Product>,
}

#[derive(Deserialize)]
pub struct Colour {
    /// Ends with whatever joins it to a noun in that language.
    name: Translated,
    pub body: String,
    pub shade: String,
    pub light: String,
    pub wall: String,
}

#[derive(Deserialize)]
struct Kind {
    category: Category,
    name: Translated,
    about: Translated,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Kitchen,
    Home,
    Garden,
}

#[derive(Deserialize)]
pub struct Product {
    pub id: u32,
    colour: String,
    pub kind: String,
    pub dollars: u32,
}

/// A product as one region sees it.
#[derive(Clone, Serialize)]
pub struct Offer {
    pub id: u32,
    pub name: String,
    about: &'static str,
    category: Category,
    pub price: u32,
    pictures: Vec<String>,
}

/// Every product, in the featured order.
pub fn products() -> &'static [Product] {
    &CATALOG.products
}

pub fn product(id: u32) -> Option<&'static Product> {
    products().iter().find(|product| product.id == id)
}

impl Product {
    pub fn colour(&self) -> &'static Colour {
        &CATALOG.colours[&self.colour]
    }

    pub fn category(&self) -> Category {
        CATALOG.kinds[&self.kind].category
    }

    fn name(&self, region: Region) -> String {
        [self.colour().name.get(region), CATALOG.kinds[&self.kind].name.get(region)].concat()
    }

    /// Whether each word of the query is in the name. English names are understood in every region.
    pub fn matches(&self, query: &str, region: Region) -> bool {
        let names = format!("{} {}", self.name(region), self.name(Region::Us)).to_lowercase();
        query.to_lowercase().split_whitespace().all(|word| names.contains(word))
    }

    pub fn offer(&self, region: Region) -> Offer {
        Offer {
            id: self.id,
            name: self.name(region),
            about: CATALOG.kinds[&self.kind].about.get(region),
            category: self.category(),
            price: region.price(self.dollars),
            pictures: art::SCENES.iter().map(|scene| format!("/art/{}/{scene}.svg", self.id)).collect(),
        }
    }
}
