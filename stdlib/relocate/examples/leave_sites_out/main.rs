//! Fits the weights to all sites but one and scores that one, for each in turn. It reads a site from each line, whose
//! targets have `oracle_near`: the places of their right answers.

#[path = "../relocate/element.rs"]
mod element;

use serde::Deserialize;
use truetap_relocate::{Crowd, Likeness, Remembered, Trait, Weights, relocate};
use truetap_types::Fingerprint;

use element::Element;

const ROUNDS: usize = 1500;
const STEP: f64 = 1.5;
/// Keeps the weights small, so that no one trait decides.
const SHRINKING: f64 = 0.004;
/// The rest of a target's candidates have no chance.
const CONTENDERS: usize = 40;
/// How far under the score of even odds the floor lies. It trades refusals for right answers.
const BENEFIT_OF_DOUBT: f64 = 1.0;

#[derive(Deserialize)]
struct Site {
    candidates: Vec<Element>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    #[serde(flatten)]
    element: Element,
    oracle_near: Vec<usize>,
}

struct Question {
    old: Remembered,
    right: Vec<usize>,
    /// Each with whether it is right.
    contenders: Vec<(Likeness, bool)>,
}

fn questions(site: &Site, candidates: &[Fingerprint]) -> Vec<Question> {
    let (crowd, signs) = (Crowd::of(candidates), Weights::default().of_traits.map(f64::signum));
    let question = |target: &Target| {
        let likenesses = crowd.likenesses(&target.element.fingerprint(), false).into_iter().enumerate();
        let mut contenders: Vec<_> = likenesses.map(|(place, it)| (it, target.oracle_near.contains(&place))).collect();
        let agreement =
            |it: &Likeness| it.0.iter().zip(signs).map(|(degree, sign)| degree * sign.max(0.0)).sum::<f64>();
        contenders.sort_by(|one, other| other.1.cmp(&one.1).then(agreement(&other.0).total_cmp(&agreement(&one.0))));
        contenders.truncate(CONTENDERS);
        Question { old: target.element.remembered(), right: target.oracle_near.clone(), contenders }
    };
    site.targets.iter().map(question).collect()
}

/// Gradient descent from zero, on the likelihood of the right answer and, with that deleted, of a refusal.
fn fit(questions: &[&Question]) -> Weights {
    let mut weights = Weights { floor: 0.0, ..Weights::default() };
    weights.of_traits[..Trait::FITTED].fill(0.0);
    for _ in 0..ROUNDS {
        let (mut slopes, mut floor_slope) = ([0.0; Trait::FITTED], 0.0);
        for question in questions {
            let odds: Vec<_> =
                question.contenders.iter().map(|(it, _)| (it.score(&weights) - weights.floor).exp()).collect();
            let sum_of = |wanted| {
                odds.iter().zip(&question.contenders).filter(|(_, it)| it.1 == wanted).map(|it| it.0).sum::<f64>()
            };
            let (right, wrong) = (sum_of(true), sum_of(false));
            for (odds, (likeness, is_right)) in odds.iter().zip(&question.contenders) {
                let slope =
                    odds / (1.0 + right + wrong) + if *is_right { -odds / right } else { 0.5 * odds / (1.0 + wrong) };
                slopes.iter_mut().zip(likeness.0).for_each(|(sum, degree)| *sum += slope * degree);
                floor_slope -= slope;
            }
        }
        let count = questions.len() as f64;
        weights
            .of_traits
            .iter_mut()
            .zip(slopes)
            .for_each(|(it, slope)| *it -= STEP * (slope / count + SHRINKING * *it));
        weights.floor -= STEP * floor_slope / count;
    }
    Weights { floor: weights.floor - BENEFIT_OF_DOUBT, ..weights }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut sites = Vec::new();
    for line in std::io::stdin().lines() {
        let site: Site = serde_json::from_str(&line?)?;
        let candidates: Vec<_> = site.candidates.iter().map(Element::fingerprint).collect();
        sites.push((questions(&site, &candidates), candidates));
    }
    let without = |left_out: usize| {
        let others = sites.iter().enumerate().filter(|(place, _)| *place != left_out);
        fit(&others.flat_map(|(_, (questions, _))| questions).collect::<Vec<_>>())
    };
    let (mut targets, mut right, mut wrong, mut refused_when_deleted) = (0.0, 0.0, 0.0, 0.0);
    for (place, (questions, candidates)) in sites.iter().enumerate() {
        let weights = without(place);
        for Question { old, right: answers, .. } in questions {
            let is_right = relocate(old, candidates, &weights).ok().map(|found| answers.contains(&found.index));
            let rest = candidates.iter().enumerate().filter(|(place, _)| !answers.contains(place));
            let rest: Vec<_> = rest.map(|(_, it)| it.clone()).collect();
            (targets, right, wrong) =
                (targets + 1.0, right + f64::from(is_right == Some(true)), wrong + f64::from(is_right == Some(false)));
            refused_when_deleted += f64::from(relocate(old, &rest, &weights).is_err());
        }
    }
    let all = without(usize::MAX);
    Trait::all().take(Trait::FITTED).for_each(|it| println!("{:5.1} {}", all.of_traits[it as usize], it.words()));
    println!("{:5.1} floor", all.floor);
    let [right, wrong, refused] = [right, wrong, refused_when_deleted].map(|count| 100.0 * count / targets);
    println!("Each site left out: {right:.1}% right, {wrong:.1}% wrong, {refused:.1}% refused when deleted");
    Ok(())
}
