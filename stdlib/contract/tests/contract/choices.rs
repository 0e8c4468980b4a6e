use crate::{assert_says, contract};

const PETS: &str = "Cat: {type: object, required: [lives], properties: {lives: {type: integer}}}, \
                    Dog: {type: object, required: [bark], properties: {bark: {type: string}}}";
const EITHER_PET: &str = "[{$ref: '#/S/Cat'}, {$ref: '#/S/Dog'}]";
const NO_LIVES: &str = "$.lives is missing, but the contract requires it";

#[test]
fn all_of_reports_each_part_and_a_shared_fault_once() {
    let api = contract(&format!("{{allOf: {EITHER_PET}}}"), PETS);
    let both = format!("{NO_LIVES}; $.bark is missing, but the contract requires it");
    assert_says(&api, &[("{}", &both), ("[]", "$ is a list, but the contract has an object")]);
}

#[test]
fn the_branch_that_was_meant_is_blamed() {
    for keyword in ["oneOf", "anyOf"] {
        let rows = [
            (r#"{"bark":"loud"}"#, ""),
            (r#"{"bark":"loud","lives":9}"#, ""),
            (r#"{"bark":1}"#, "$.bark is a number, but the contract has text"),
            (r#"{"lives":"9"}"#, "$.lives is text, but the contract has a whole number"),
        ];
        assert_says(&contract(&format!("{{{keyword}: {EITHER_PET}}}"), PETS), &rows);
    }
}

#[test]
fn what_the_branches_want_is_told_as_one() {
    let api = contract("{anyOf: [{type: integer}, {type: string, const: a}, {type: string, const: b}]}", "");
    let rows = [
        ("[]", "$ is a list, but the contract has text or a whole number"),
        (r#""c""#, r#"$ is "c", but the contract has "a" or "b""#),
    ];
    assert_says(&api, &rows);
}

#[test]
fn a_field_with_one_value_picks_its_branch() {
    let branches = "{properties: {is: {const: 1}, a: {}, b: {}}}, {properties: {is: {const: 2}}, required: [lives]}";
    let rows = [(r#"{"is":2,"a":0,"b":0}"#, NO_LIVES), (r#"{"is":3}"#, "$.is is 3, but the contract has 1 or 2")];
    assert_says(&contract(&format!("{{oneOf: [{branches}]}}"), ""), &rows);
}

#[test]
fn a_discriminator_picks_by_mapping_or_by_name() {
    let discriminator = "{propertyName: is, mapping: {cat: '#/S/Cat', 1: Cat}}";
    let rows = [
        (r#"{"is":"Dog","bark":"loud"}"#, ""),
        (r#"{"is":"cat","bark":"loud"}"#, NO_LIVES),
        (r#"{"is":1}"#, NO_LIVES),
        (r#"{"is":"Cat","lives":9}"#, r#"$.is is "Cat", but the contract has "1", "cat" or "Dog""#),
        (r#"{"lives":9}"#, "$.is is missing, but the contract requires it"),
    ];
    assert_says(&contract(&format!("{{oneOf: {EITHER_PET}, discriminator: {discriminator}}}"), PETS), &rows);
}

#[test]
fn tags_that_the_branches_list_need_no_mapping() {
    let cat = "Cat: {required: [lives], properties: {is: {enum: [cat]}}}";
    let api = contract("{oneOf: [{$ref: '#/S/Cat'}], discriminator: {propertyName: is}}", cat);
    assert_says(&api, &[(r#"{"is":"cat","lives":9}"#, ""), (r#"{"is":"cat"}"#, NO_LIVES)]);
}

#[test]
fn children_may_inherit_from_the_parent_that_lists_them() {
    let components = "Pet: {required: [name], oneOf: [{$ref: '#/S/Cat'}], discriminator: {propertyName: is}}, \
                      Cat: {allOf: [{$ref: '#/S/Pet'}, {required: [lives]}]}";
    for start in ["Pet", "Cat"] {
        let rows = [
            (r#"{"is":"Cat","name":"Tom","lives":9}"#, ""),
            (r#"{"is":"Cat","name":"Tom"}"#, NO_LIVES),
            (r#"{"is":"Cat","lives":9}"#, "$.name is missing, but the contract requires it"),
        ];
        assert_says(&contract(&format!("{{$ref: '#/S/{start}'}}"), components), &rows);
    }
}
