//! The shop's fixed accounts, one for each state that a test may need.

use serde::Serialize;

use crate::catalog;
use crate::order::{Order, Recipient};
use crate::pricing::{Bill, Delivery, Line};
use crate::region::Region;

/// Shared by all accounts, and printed on the sign-in page.
const PASSWORD: &str = "demo-password";

#[derive(Serialize)]
pub struct Account {
    pub email: &'static str,
    name: &'static str,
    #[serde(skip)]
    pub locked: bool,
    #[serde(skip)]
    history: &'static [PastOrder],
}

struct PastOrder {
    number: u32,
    placed_at: u64,
    ids_and_quantities: &'static [(u32, u32)],
}

static ACCOUNTS: [Account; 3] = [
    Account {
        email: "member@example.com",
        name: "Test Member",
        locked: false,
        history: &[
            PastOrder { number: 10_004_217, placed_at: 1_741_953_600, ids_and_quantities: &[(2, 1), (13, 2)] },
            PastOrder { number: 10_005_830, placed_at: 1_749_211_200, ids_and_quantities: &[(3, 1)] },
        ],
    },
    Account { email: "newcomer@example.com", name: "Test Newcomer", locked: false, history: &[] },
    Account { email: "locked@example.com", name: "Test Locked", locked: true, history: &[] },
];

impl Account {
    pub fn find(email: &str, password: &str) -> Option<&'static Account> {
        ACCOUNTS.iter().find(|account| account.email.eq_ignore_ascii_case(email.trim()) && password == PASSWORD)
    }

    /// Oldest first.
    pub fn paid_orders(&self, region: Region) -> impl Iterator<Item = Order> {
        self.history.iter().map(move |past| {
            let lines: Vec<_> = past
                .ids_and_quantities
                .iter()
                .filter_map(|&(id, qty)| Some(Line { product: catalog::product(id)?, qty }))
                .collect();
            Order {
                number: past.number,
                placed_at: past.placed_at,
                paid: true,
                recipient: Recipient {
                    name: self.name.into(),
                    email: self.email.into(),
                    address: "1 Example Street".into(),
                    postcode: "10001".into(),
                    gift_wrap: false,
                },
                bill: Bill::new(&lines, &[], Delivery::Standard, region),
                owner: Some(self.email),
            }
        })
    }
}
