//! The families of models, and how each must be spoken to.

use std::fmt;
use std::str::FromStr;

use crate::frame::Scale;
use crate::sizing::Sizing;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Qwen25Vl,
    /// And later.
    Qwen3Vl,
    Doubao,
    GlmV,
    Gemini,
    /// 1.0, and 1.5 as its maker hosts it.
    UiTars,
    /// The open weights.
    UiTars15,
    Gpt5,
    Claude,
    /// OpenAI's, over the Responses API.
    ComputerUse,
    Generic,
}

impl Family {
    pub const ALL: [Self; 11] = [
        Self::Qwen25Vl,
        Self::Qwen3Vl,
        Self::Doubao,
        Self::GlmV,
        Self::Gemini,
        Self::UiTars,
        Self::UiTars15,
        Self::Gpt5,
        Self::Claude,
        Self::ComputerUse,
        Self::Generic,
    ];

    pub fn guess(model_name: &str) -> Self {
        let name = squeezed(model_name);
        let has = |part| name.contains(part);
        let has_version = |maker, least| {
            name.split(maker).skip(1).any(|version| version.starts_with(|digit| (least..='9').contains(&digit)))
        };
        if has("uitars") {
            if has("uitars15") && !has("doubao") { Self::UiTars15 } else { Self::UiTars }
        } else if has("computeruse") && !has("gemini") {
            Self::ComputerUse
        } else if has("qwen25") || has("qwenvl") {
            Self::Qwen25Vl
        } else if has_version("qwen", '3') {
            Self::Qwen3Vl
        } else if has("doubao") || has_version("seed", '1') {
            Self::Doubao
        } else if has("glm") {
            Self::GlmV
        } else if has("gemini") {
            Self::Gemini
        } else if has_version("gpt", '5') {
            Self::Gpt5
        } else if has("claude") {
            Self::Claude
        } else {
            Self::Generic
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Qwen25Vl => "qwen2.5-vl",
            Self::Qwen3Vl => "qwen3-vl",
            Self::Doubao => "doubao",
            Self::GlmV => "glm-v",
            Self::Gemini => "gemini",
            Self::UiTars => "ui-tars",
            Self::UiTars15 => "ui-tars-1.5",
            Self::Gpt5 => "gpt-5",
            Self::Claude => "claude",
            Self::ComputerUse => "computer-use",
            Self::Generic => "generic",
        }
    }

    pub(crate) fn scale(self) -> Scale {
        match self {
            Self::Qwen25Vl | Self::UiTars15 | Self::Gpt5 | Self::Claude | Self::ComputerUse | Self::Generic => {
                Scale::Pixels
            }
            Self::Qwen3Vl | Self::Doubao | Self::GlmV | Self::UiTars => Scale::Thousandths,
            Self::Gemini => Scale::ThousandthsYFirst,
        }
    }

    /// A size that the server has no cause to change, since it would do so silently.
    pub(crate) fn sizing(self) -> Sizing {
        let usual = Sizing { long_edge: 2048, short_edge: 2048, tile: 28, tiles: 1..=2560, has_whole_tiles: false };
        match self {
            Self::Qwen25Vl => Sizing { tiles: 4..=2560, has_whole_tiles: true, ..usual },
            Self::Qwen3Vl => Sizing { tile: 32, tiles: 64..=2560, has_whole_tiles: true, ..usual },
            Self::UiTars15 => Sizing { tiles: 100..=2560, has_whole_tiles: true, ..usual },
            Self::Doubao | Self::GlmV | Self::Gemini | Self::UiTars => usual,
            // Azure is reported to ignore `detail: original`, and to shrink whatever is larger than this.
            Self::Gpt5 | Self::ComputerUse => Sizing { short_edge: 768, ..usual },
            Self::Claude => Sizing { long_edge: 1568, tiles: 1..=1568, ..usual },
            Self::Generic => Sizing { long_edge: 1280, ..usual },
        }
    }

    /// JSON mode costs Qwen3 its coordinates, and UI-TARS has a form of its own. Claude's endpoint ignores a
    /// schema, and GLM's isn't known to take one, so the model might never hear of it.
    pub(crate) fn offers_schema(self) -> bool {
        !matches!(self, Self::Qwen3Vl | Self::UiTars | Self::UiTars15 | Self::Claude | Self::GlmV)
    }
}

impl fmt::Display for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Family {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|family| squeezed(family.name()) == squeezed(name)).ok_or_else(|| {
            format!("there is no model family \"{name}\"; the families are {}", Self::ALL.map(Self::name).join(", "))
        })
    }
}

fn squeezed(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', '.', ' '], "")
}
