//! Editing a list of headers.

use truetap_driver::{Headers, header};

pub(crate) fn remove(headers: &mut Headers, names: &[&str]) {
    headers.retain(|(key, _)| !names.iter().any(|name| key.eq_ignore_ascii_case(name)));
}

pub(crate) fn add_if_missing(headers: &mut Headers, name: &str, value: &str) {
    if header(headers, name).is_none() {
        headers.push((name.into(), value.into()));
    }
}
