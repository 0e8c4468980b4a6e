//! Amounts of money in text.

use std::sync::LazyLock;

use regex::Regex;

static PRICE: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"\d+(?:(?:[.,'’]|\s)\d{3}(?-u:\b))*(?:[.,]\d{1,2})?";
    let code = "USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|HKD|TWD|SGD|INR|KRW|BRL|MXN|SEK|NOK|DKK|PLN|HUF|CZK|SAR|AED|RM|Rp|Rs\\.?|kr\\.?";
    let before = format!(r"(?<before>\p{{Sc}}|\b(?:{code}))\s?(?<after_it>{number})");
    let after = format!(
        r"(?<before_it>{number})(?:[.,][-–])?\s?(?<after>\p{{Sc}}|[円元원]|ر\.س|(?:{code}|Ft|zł|Kč|lei|руб)\b)"
    );
    Regex::new(&format!("{before}|{after}")).expect("it is fixed")
});

#[derive(Debug, Clone)]
pub(super) struct Price {
    pub written: String,
    hundredths: u128,
    currency: String,
}

impl PartialEq for Price {
    fn eq(&self, other: &Price) -> bool {
        self.hundredths == other.hundredths && self.currency == other.currency
    }
}

fn currency_of(sign: &str) -> &str {
    match sign.trim_end_matches('.') {
        "USD" | "CAD" | "AUD" | "HKD" | "TWD" | "SGD" | "MXN" | "＄" => "$",
        "JPY" | "CNY" | "RMB" | "円" | "元" | "￥" => "¥",
        "SEK" | "NOK" | "DKK" => "kr",
        "KRW" | "원" => "₩",
        "INR" | "Rs" => "₹",
        "EUR" => "€",
        "GBP" => "£",
        "HUF" => "Ft",
        "PLN" => "zł",
        "CZK" => "Kč",
        other => other,
    }
}

impl Price {
    pub fn all_in(text: &str) -> Vec<Price> {
        let price = |found: regex::Captures| {
            let either = |one, other| found.name(one).or(found.name(other)).map(|it| it.as_str());
            let number = either("after_it", "before_it")?;
            let decimals =
                number.rsplit_once(['.', ',']).map(|(_, end)| end.len()).filter(|digits| *digits < 3).unwrap_or(0);
            let digits: u128 = number.chars().filter(char::is_ascii_digit).collect::<String>().parse().ok()?;
            let hundredths = digits.checked_mul(10u128.pow(2 - decimals as u32))?;
            Some(Price {
                written: found[0].to_owned(),
                hundredths,
                currency: currency_of(either("before", "after")?).to_owned(),
            })
        };
        PRICE.captures_iter(text).filter_map(price).collect()
    }

    /// What is left of a text without its prices.
    pub fn removed_from(text: &str) -> String {
        PRICE.replace_all(text, "").trim().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::Price;

    #[test]
    fn an_amount_is_the_same_however_it_is_written() {
        let one = |text| Price::all_in(text).pop().unwrap_or_else(|| panic!("{text}"));
        for [a, b] in [
            ["$18", "Now $18.00"],
            ["1.234,50 €", "EUR 1,234.5"],
            ["¥6,300", "6300円(税込)"],
            ["12 990 Ft", "HUF 12990"],
        ] {
            assert_eq!(one(a), one(b));
        }
        for [a, b] in [["$10", "$100"], ["$10", "$10.50"], ["$10", "€10"], ["$1,000", "$1.00"]] {
            assert_ne!(one(a), one(b));
        }
        assert_eq!(Price::all_in("4.5 stars, 350 ml, 20% off"), []);
    }
}
