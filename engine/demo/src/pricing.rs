//! What a cart costs. Every amount is in the smallest unit of the region's currency.

use serde::{Deserialize, Serialize};

use crate::catalog::{Offer, Product};
use crate::region::Region;

#[derive(Clone, Copy)]
pub struct Line {
    pub product: &'static Product,
    pub qty: u32,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Delivery {
    #[default]
    Standard,
    Express,
}

impl Delivery {
    fn dollars(self) -> u32 {
        match self {
            Delivery::Standard => 5,
            Delivery::Express => 12,
        }
    }
}

pub struct Coupon {
    pub code: &'static str,
    pub percent: u32,
    pub minimum_dollars: u32,
}

pub static COUPONS: [Coupon; 2] = [
    Coupon { code: "HELLO10", percent: 10, minimum_dollars: 0 },
    Coupon { code: "NEST25", percent: 25, minimum_dollars: 150 },
];

#[derive(Clone, Serialize)]
pub struct Bill {
    lines: Vec<BilledLine>,
    pub count: u32,
    currency: &'static str,
    subtotal: u32,
    pub coupon: Option<&'static str>,
    discount: u32,
    delivery: u32,
    total: u32,
}

#[derive(Clone, Serialize)]
struct BilledLine {
    product: Offer,
    qty: u32,
    amount: u32,
}

impl Bill {
    /// Coupons don't add up: the best one whose minimum is met applies, to the goods only, rounded down.
    pub fn new(lines: &[Line], claimed: &[&'static Coupon], delivery: Delivery, region: Region) -> Bill {
        let lines: Vec<_> = lines
            .iter()
            .map(|&Line { product, qty }| {
                let product = product.offer(region);
                BilledLine { amount: product.price * qty, product, qty }
            })
            .collect();
        let count = lines.iter().map(|line| line.qty).sum();
        let subtotal = lines.iter().map(|line| line.amount).sum();
        let coupon = claimed
            .iter()
            .filter(|coupon| count > 0 && subtotal >= region.price(coupon.minimum_dollars))
            .max_by_key(|coupon| coupon.percent);
        let discount = coupon.map_or(0, |coupon| subtotal * coupon.percent / 100);
        let delivery = if count > 0 { region.price(delivery.dollars()) } else { 0 };
        Bill {
            lines,
            count,
            currency: region.currency(),
            subtotal,
            coupon: coupon.map(|coupon| coupon.code),
            discount,
            delivery,
            total: subtotal - discount + delivery,
        }
    }
}
