//! What a computer-use model can ask for.

use serde::Deserialize;
use serde_json::Value;

use crate::ModelError;
use crate::error::excerpt;
use crate::frame::Frame;

/// In pixels of the screen as it was given, before resizing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Move {
    Click {
        x: u32,
        y: u32,
    },
    DoubleClick {
        x: u32,
        y: u32,
    },
    Hover {
        x: u32,
        y: u32,
    },
    Scroll {
        x: u32,
        y: u32,
        right: i32,
        down: i32,
    },
    Drag {
        from: (u32, u32),
        to: (u32, u32),
    },
    Type(String),
    /// Pressed together, and named as the model names them: `CTRL`, `ENTER`.
    Keys(Vec<String>),
    Wait,
    Look,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Action {
    Click { x: f64, y: f64 },
    DoubleClick { x: f64, y: f64 },
    Move { x: f64, y: f64 },
    Scroll { x: f64, y: f64, scroll_x: Option<f64>, scroll_y: Option<f64> },
    Drag { path: Vec<Point> },
    Type { text: String },
    Keypress { keys: Vec<String> },
    Wait,
    Screenshot,
}

#[derive(Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

impl Move {
    pub(crate) fn read(action: &Value, frame: Frame) -> Result<Self, ModelError> {
        let unknown = || ModelError::UnknownAction(excerpt(&action.to_string()));
        // A plain click in place of a right click or a shift-click would be a wrong tap.
        let holds_keys = action["type"] != "keypress" && !action["keys"][0].is_null();
        if holds_keys || action["button"].as_str().is_some_and(|button| button != "left") {
            return Err(unknown());
        }
        // Here the corner is a place like any other: the model goes there to scroll the page, or to stop hovering.
        let at = |x, y| if (x, y) == (0.0, 0.0) { Ok((0, 0)) } else { frame.place(&[x, y]).map(|it| (it.x, it.y)) };
        match Action::deserialize(action).map_err(|_| unknown())? {
            Action::Click { x, y } => at(x, y).map(|(x, y)| Self::Click { x, y }),
            Action::DoubleClick { x, y } => at(x, y).map(|(x, y)| Self::DoubleClick { x, y }),
            Action::Move { x, y } => at(x, y).map(|(x, y)| Self::Hover { x, y }),
            Action::Scroll { x, y, scroll_x, scroll_y } => {
                let (right, down) = frame.distance(scroll_x.unwrap_or(0.0), scroll_y.unwrap_or(0.0));
                at(x, y).map(|(x, y)| Self::Scroll { x, y, right, down })
            }
            Action::Drag { path } => match path.iter().map(|it| at(it.x, it.y)).collect::<Result<Vec<_>, _>>()?[..] {
                [from, .., to] => Ok(Self::Drag { from, to }),
                _ => Err(unknown()),
            },
            Action::Type { text } => Ok(Self::Type(text)),
            Action::Keypress { keys } if keys.is_empty() => Err(unknown()),
            Action::Keypress { keys } => Ok(Self::Keys(keys)),
            Action::Wait => Ok(Self::Wait),
            Action::Screenshot => Ok(Self::Look),
        }
    }
}
