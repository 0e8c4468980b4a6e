//! The countries the shop sells in.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Region {
    #[default]
    Us,
    Jp,
    Cn,
}

impl Region {
    /// The picker's cookie if it names a region, else the first language that has one. Browsers list the best first.
    pub fn choose(cookie: Option<&str>, accept_language: &str) -> Region {
        let picked = cookie.and_then(|code| match code {
            "US" => Some(Region::Us),
            "JP" => Some(Region::Jp),
            "CN" => Some(Region::Cn),
            _ => None,
        });
        picked.or_else(|| accept_language.split(',').find_map(Region::speaking)).unwrap_or_default()
    }

    fn speaking(language: &str) -> Option<Region> {
        match language.trim().split(['-', ';']).next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Region::Us),
            "ja" => Some(Region::Jp),
            "zh" => Some(Region::Cn),
            _ => None,
        }
    }

    pub fn locale(self) -> &'static str {
        match self {
            Region::Us => "en-US",
            Region::Jp => "ja-JP",
            Region::Cn => "zh-CN",
        }
    }

    pub fn currency(self) -> &'static str {
        match self {
            Region::Us => "USD",
            Region::Jp => "JPY",
            Region::Cn => "CNY",
        }
    }

    /// A list price in the currency's smallest unit (cents, yen, fen), at a fixed rate.
    pub fn price(self, dollars: u32) -> u32 {
        match self {
            Region::Us => dollars * 100,
            Region::Jp => dollars * 150,
            Region::Cn => dollars * 700,
        }
    }

    pub fn accepts_postcode(self, postcode: &str) -> bool {
        let shapes: &[&str] = match self {
            Region::Us => &["00000", "00000-0000"],
            Region::Jp => &["000-0000", "0000000"],
            Region::Cn => &["000000"],
        };
        shapes.contains(&postcode.replace(|c: char| c.is_ascii_digit(), "0").as_str())
    }
}

/// One text in English, Japanese and Chinese.
#[derive(Debug, Deserialize)]
pub struct Translated([String; 3]);

impl Translated {
    pub fn get(&self, region: Region) -> &str {
        &self.0[region as usize]
    }
}
