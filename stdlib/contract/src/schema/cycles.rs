//! Finding schemas that lead back to themselves without entering a list or an object.

use super::{Choice, Schema, SchemaId};

#[derive(Clone, Copy)]
enum Visit {
    NotYet,
    OnTrail,
    Done,
}

pub(super) fn find(schemas: &[Schema]) -> Option<Vec<SchemaId>> {
    let mut visits = vec![Visit::NotYet; schemas.len()];
    let mut trail: Vec<(SchemaId, Vec<SchemaId>)> = Vec::new();
    let mut starts = 0..schemas.len();
    loop {
        let next = match trail.last_mut() {
            Some((_, links)) => links.pop(),
            None => Some(starts.next()?),
        };
        match next.map(|id| (id, visits[id])) {
            Some((id, Visit::NotYet)) => {
                visits[id] = Visit::OnTrail;
                trail.push((id, for_the_same_value(&schemas[id])));
            }
            Some((id, Visit::OnTrail)) => {
                return Some(trail.iter().map(|(step, _)| *step).skip_while(|step| *step != id).collect());
            }
            Some((_, Visit::Done)) => {}
            None => visits[trail.pop()?.0] = Visit::Done,
        }
    }
}

fn for_the_same_value(schema: &Schema) -> Vec<SchemaId> {
    let conditional = schema.condition.iter().flat_map(|rule| [Some(rule.test), rule.then, rule.otherwise]).flatten();
    let chosen = schema.choices.iter().flat_map(Choice::candidates);
    schema.all_of.iter().copied().chain(chosen).chain(schema.not).chain(conditional).collect()
}
