//! The steps that hand something on the screen to the script.

use std::time::Duration;

use serde_json::Value;
use truetap_driver::{Depth, Element, ElementId, LabelSource, Role, Screen, State};
use truetap_locate::{Purpose, Scene};
use truetap_types::{Reading, Target};

use crate::Tester;
use crate::failures::{Outcome, shorten};

/// These readings wait for no target, but a page is given the moment that it needs to answer an action.
const BLINK: Duration = Duration::from_millis(200);

pub(crate) fn value_of(screen: &Screen, element: ElementId) -> Value {
    match screen.get(element) {
        Some(element) if element.is(State::CHECKABLE) => element.is(State::CHECKED).into(),
        Some(group) if !group.role.is_field() && Scene::new(screen).is_radio_group(group) => {
            let chosen = screen.subtree(element).find(|it| it.role == Role::Radio && it.is(State::CHECKED));
            chosen.map(|radio| name_of_radio(screen, radio)).unwrap_or_default().into()
        }
        Some(field) => field.value.clone().unwrap_or_else(|| screen.text_in(element)).into(),
        None => Value::Null,
    }
}

fn name_of_radio(screen: &Screen, radio: &Element) -> String {
    let label = radio.labels.iter().find(|label| label.source != LabelSource::Unseen);
    label.map_or_else(|| screen.text_in(radio.id), |label| label.text.clone())
}

impl Tester {
    pub(crate) async fn read(&mut self, reading: Reading, target: &Target) -> Outcome<Value> {
        let value = match reading {
            Reading::Text | Reading::Value => {
                self.settle_briefly().await?;
                let element =
                    self.find_one(target, if reading == Reading::Text { Purpose::Read } else { Purpose::Fill }).await?;
                self.note_found(element, None);
                if reading == Reading::Text {
                    self.screen.text_in(element).into()
                } else {
                    value_of(&self.screen, element)
                }
            }
            Reading::Texts => {
                self.find_all(target, Purpose::Count).await?.iter().map(|id| self.screen.text_in(*id)).collect()
            }
            Reading::Count => self.find_all(target, Purpose::Count).await?.len().into(),
            Reading::Visible => (!self.find_all(target, Purpose::See).await?.is_empty()).into(),
        };
        // A value may be a password.
        if reading != Reading::Value {
            self.step().message = Some(shorten(&value.to_string(), 300));
        }
        Ok(value)
    }

    async fn find_all(&mut self, target: &Target, purpose: Purpose) -> Outcome<Vec<ElementId>> {
        self.settle(BLINK, |_| true).await?;
        self.look(Depth::Thorough).await?;
        Ok(self.locate(target, purpose).await?.elements)
    }

    pub(crate) async fn wait_for(&mut self, target: &Target) -> Outcome<()> {
        let element = self.find_one(target, Purpose::See).await?;
        self.note_found(element, None);
        Ok(())
    }
}
