//! Reads lines of `{"candidates": [...], "targets": [...]}`, and prints for each the targets' places, or null.

mod element;

use serde::Deserialize;
use truetap_relocate::{Weights, relocate};

use element::Element;

#[derive(Deserialize)]
struct Question {
    candidates: Vec<Element>,
    targets: Vec<Element>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for line in std::io::stdin().lines() {
        let Question { candidates, targets } = serde_json::from_str(&line?)?;
        let candidates: Vec<_> = candidates.iter().map(Element::fingerprint).collect();
        let place =
            |target: &Element| relocate(&target.remembered(), &candidates, &Weights::default()).ok().map(|it| it.index);
        println!("{}", serde_json::to_string(&targets.iter().map(place).collect::<Vec<_>>())?);
    }
    Ok(())
}
