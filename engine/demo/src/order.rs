//! An order, and the form that places one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::pricing::{Bill, Delivery};
use crate::region::Region;

const MAX_FIELD_CHARS: usize = 120;

#[derive(Clone, Serialize)]
pub struct Order {
    pub number: u32,
    /// Seconds since 1970.
    pub placed_at: u64,
    pub paid: bool,
    pub recipient: Recipient,
    pub bill: Bill,
    /// The account that placed it; none for a guest.
    #[serde(skip)]
    pub owner: Option<&'static str>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Recipient {
    pub name: String,
    pub email: String,
    pub address: String,
    pub postcode: String,
    pub gift_wrap: bool,
}

#[derive(Deserialize)]
pub struct OrderForm {
    #[serde(flatten)]
    pub recipient: Recipient,
    #[serde(default)]
    pub delivery: Delivery,
}

impl Recipient {
    /// What is wrong, by field name.
    pub fn faults(&self, region: Region) -> BTreeMap<&'static str, &'static str> {
        let is_email = self.email.trim().split_once('@').is_some_and(|(user, host)| {
            !user.is_empty() && host.split('.').filter(|part| !part.is_empty()).count() > 1
        });
        let checks = [
            ("name", &self.name, !self.name.trim().is_empty(), "Enter your name"),
            ("email", &self.email, is_email, "Enter a valid email"),
            ("address", &self.address, !self.address.trim().is_empty(), "Enter your address"),
            ("postcode", &self.postcode, region.accepts_postcode(self.postcode.trim()), "Enter a valid postcode"),
        ];
        checks
            .into_iter()
            .filter_map(|(field, value, valid, advice)| {
                if value.chars().count() > MAX_FIELD_CHARS {
                    Some((field, "This is too long"))
                } else {
                    (!valid).then_some((field, advice))
                }
            })
            .collect()
    }
}
