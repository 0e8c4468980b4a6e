//! Amounts of money in text.

use std::sync::LazyLock;

use regex::Regex;

static PRICE: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"\d+(?:(?:[.,'’]|\s)\d{3}(?-u:\b))*(?:[.,]\d{1,2})?";
    let code = "USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|HKD|TWD|SGD|INR|KRW|BRL|MXN|SEK|NOK|DKK|PLN|HUF|CZK|SAR|AED|RM|Rp|Rs\\.?|kr\\.?";
    let before = format!(r"(?<before>\b(?:US|CA?|AU?|HK|NT|S|MX|R)\$|\p{{Sc}}|\b(?:{code}))\s?(?<after_it>{number})");
    let after = format!(
        r"(?<before_it>{number})(?:[.,][-–])?\s?(?<after>\p{{Sc}}|[円元원]|ر\.س|(?:{code}|Ft|zł|Kč|lei|руб)\b)"
    );
    Regex::new(&format!("{before}|{after}")).expect("it is fixed")
});

/// What comes before and after an amount that is not the one asked: an old price, a saving or a charge.
static ASIDE: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let words = "was|rrp|msrp|list price|originally|save|saving|over|above|shipping|delivery";
    let before =
        format!(r"(?i)(?:\b(?:{words})|原价|划线价|已省|立省|满|运费|通常価格|定価|送料)[\s:：]*$|(?:^|\s)[-−+]$");
    [before.as_str(), r"(?i)^\s*(?:(?:off|shipping|delivery)\s*$|以上|引き|オフ)"]
        .map(|it| Regex::new(it).expect("it is fixed"))
});

#[derive(Debug, Clone)]
pub(super) struct Price {
    pub written: String,
    hundredths: u128,
    /// Its sign, which several currencies may share. A bare number has none.
    currency: String,
    /// Which of those it is, if it says.
    code: Option<String>,
}

impl PartialEq for Price {
    fn eq(&self, other: &Price) -> bool {
        self.hundredths == other.hundredths
            && (self.currency == other.currency || self.is_bare() || other.is_bare())
            && self.code.as_ref().zip(other.code.as_ref()).is_none_or(|(one, other)| one == other)
    }
}

fn code_of(sign: &str) -> Option<&str> {
    match sign {
        "US$" => Some("USD"),
        "C$" | "CA$" => Some("CAD"),
        "A$" | "AU$" => Some("AUD"),
        "HK$" => Some("HKD"),
        "NT$" => Some("TWD"),
        "S$" => Some("SGD"),
        "MX$" => Some("MXN"),
        "R$" => Some("BRL"),
        "円" => Some("JPY"),
        "元" | "RMB" => Some("CNY"),
        _ => (sign.len() == 3 && sign.bytes().all(|it| it.is_ascii_uppercase())).then_some(sign),
    }
}

fn currency_of(sign: &str) -> &str {
    match code_of(sign).unwrap_or(sign.trim_end_matches('.')) {
        "USD" | "CAD" | "AUD" | "HKD" | "TWD" | "SGD" | "MXN" | "BRL" | "＄" => "$",
        "JPY" | "CNY" | "￥" => "¥",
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
    fn of(written: &str, number: &str, sign: &str) -> Option<Price> {
        let decimals = number.rsplit_once(['.', ',']).map(|(_, end)| end.len()).filter(|digits| *digits < 3);
        let digits: u128 = number.chars().filter(char::is_ascii_digit).collect::<String>().parse().ok()?;
        Some(Price {
            written: written.to_owned(),
            hundredths: digits.checked_mul(10u128.pow(2 - decimals.unwrap_or(0) as u32))?,
            currency: currency_of(sign).to_owned(),
            code: code_of(sign).map(str::to_owned),
        })
    }

    fn in_match(found: &regex::Captures) -> Option<Price> {
        let either = |one, other| found.name(one).or(found.name(other)).map(|it| it.as_str());
        Price::of(&found[0], either("after_it", "before_it")?, either("before", "after")?)
    }

    pub fn all_in(text: &str) -> Vec<Price> {
        PRICE.captures_iter(text).filter_map(|found| Price::in_match(&found)).collect()
    }

    /// Without those that the words around them set aside.
    pub fn asked_in(text: &str) -> Vec<Price> {
        let is_asked = |found: &regex::Captures| {
            let whole = found.get_match();
            !ASIDE[0].is_match(&text[..whole.start()]) && !ASIDE[1].is_match(&text[whole.end()..])
        };
        PRICE.captures_iter(text).filter(is_asked).filter_map(|found| Price::in_match(&found)).collect()
    }

    /// A text that is only a number with cents, and too large to be a rating.
    pub fn bare(text: &str) -> Option<Price> {
        let has_cents = text.rsplit_once(['.', ',']).is_some_and(|(_, cents)| cents.len() == 2);
        let is_number = has_cents && text.chars().all(|it| it.is_ascii_digit() || ".,".contains(it));
        Price::of(text, text, "").filter(|price| is_number && price.hundredths > 500)
    }

    pub fn is_bare(&self) -> bool {
        self.currency.is_empty()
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
        for [a, b] in [["USD 24", "CAD 24"], ["US$24", "HK$24"], ["24円", "24元"]] {
            assert_ne!(one(a), one(b));
        }
        assert_eq!(one("HK$24"), one("$24"));
        assert_eq!(Price::all_in("4.5 stars, 350 ml, 20% off"), []);
    }

    #[test]
    fn an_old_price_a_saving_and_a_charge_are_not_what_is_asked() {
        for text in ["Was $24, now $29", "$29 You save: $24", "$29 -$24", "$29 or $24 off", "$29, free over $24"] {
            assert_eq!(Price::asked_in(text), Price::all_in("$29"), "{text}");
        }
        assert_eq!(Price::asked_in("$10-$24").len(), 2);
    }
}
