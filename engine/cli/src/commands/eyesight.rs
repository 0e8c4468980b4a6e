//! `doctor`'s test of a model: a few built-in screens, on which the right boxes are known.

use std::time::Duration;

use truetap_driver::{Area, Driver, Navigation, Point, Rect};
use truetap_model::{ErrorKind, Model};
use truetap_steps::{Counsel, where_is, word_in};
use truetap_vision::Picture;

const PATIENCE: Duration = Duration::from_secs(10);
const SIZE: [f64; 2] = [150.0, 48.0];
/// No two swap places when x and y do.
const PLACES: [[f64; 2]; 4] = [[60.0, 420.0], [980.0, 80.0], [520.0, 130.0], [860.0, 560.0]];
/// The buttons of each screen, what is asked for, and which that is.
const SCREENS: [([&str; 4], &str, Option<usize>); 5] = [
    (["Help", "Basket", "Offers", "Account"], "the button for what I am about to buy", Some(1)),
    (["Send", "Attach", "Discard", "Print"], "the button that posts my message", Some(0)),
    (["Back", "Share", "Rate", "Download"], "the button that saves the file to my computer", Some(3)),
    (["★", "✖", "✉", "♥"], "the envelope icon", Some(2)),
    (["Help", "Basket", "Offers", "Account"], "the button that plays the video", None),
];

#[derive(Default)]
pub struct Eyesight {
    pub right: usize,
    /// It gave a box, and not the right one.
    pub wrong: usize,
    pub time: Duration,
    pub tokens: u64,
}

impl Eyesight {
    pub const SCREENS: usize = SCREENS.len();
}

fn page(labels: [&str; 4]) -> String {
    let [width, height] = SIZE;
    let button = |(label, [x, y]): (&str, [f64; 2])| {
        format!(
            "<button style='position:fixed;left:{x}px;top:{y}px;width:{width}px;height:{height}px;font-size:20px'>{label}</button>"
        )
    };
    format!("data:text/html;charset=utf-8,{}", labels.into_iter().zip(PLACES).map(button).collect::<String>())
}

/// The error is why the model can't be used at all.
pub async fn try_model(model: &Model, counsel: &Counsel, driver: &dyn Driver) -> Result<Eyesight, String> {
    let mut score = Eyesight::default();
    for (labels, wanted, right) in SCREENS {
        driver.navigate(&Navigation::Open(page(labels)), PATIENCE).await.map_err(|error| error.to_string())?;
        let shot = driver.screenshot(Area::Viewport, true).await.map_err(|error| error.to_string())?;
        let picture = Picture::decode(&shot.png).map_err(|error| error.to_string())?;
        let scale = f64::from(picture.width()) / shot.rect.width;
        let exchange = model.ask(&where_is(&format!("The element: {wanted}"), picture), &counsel.budget).await;
        (score.time, score.tokens) =
            (score.time + exchange.duration, score.tokens + exchange.input_tokens + exchange.output_tokens);
        let answer = match exchange.answer {
            Err(error) if error.kind() != ErrorKind::NoAnswer => return Err(error.to_string()),
            Err(_) => continue,
            Ok(answer) => answer,
        };
        let is_denied = word_in(&answer.json["found"]) == "no";
        let place = answer.place(&answer.json["box"]).ok().filter(|_| !is_denied);
        let middle = place
            .map(|it| Point { x: f64::from(it.x + it.width / 2) / scale, y: f64::from(it.y + it.height / 2) / scale });
        match (middle, right.map(|it| Rect::from([PLACES[it][0], PLACES[it][1], SIZE[0], SIZE[1]]))) {
            (Some(middle), Some(right)) if right.contains(middle) => score.right += 1,
            (Some(_), _) => score.wrong += 1,
            (None, right) => score.right += usize::from(right.is_none() && is_denied),
        }
    }
    Ok(score)
}
