//! Letting a page read a mocked reply from another origin.
//!
//! Origins, methods and headers are named one by one, because browsers refuse `*` on a request with credentials.

use truetap_driver::{Headers, Reply, Request, header};

use crate::headers::add_if_missing;

/// The method that a preflight asks about, if the request is one.
pub fn preflight_method(request: &Request) -> Option<&str> {
    header(&request.headers, "access-control-request-method").filter(|_| request.method.eq_ignore_ascii_case("OPTIONS"))
}

/// Allows all that the preflight asks for.
pub fn preflight_reply(request: &Request) -> Reply {
    let mut headers = Headers::new();
    allow_origin(&mut headers, header(&request.headers, "origin"));
    for (asked, allowed) in [
        ("access-control-request-method", "access-control-allow-methods"),
        ("access-control-request-headers", "access-control-allow-headers"),
        ("access-control-request-private-network", "access-control-allow-private-network"),
    ] {
        headers.extend(header(&request.headers, asked).map(|value| (allowed.into(), value.into())));
    }
    // A remembered answer would outlive a rule that steps aside.
    headers.push(("access-control-max-age".into(), "0".into()));
    Reply { status: 204, headers, body: Vec::new() }
}

/// Lets `origin` read the reply and its headers. CORS headers that are already there stay.
pub(crate) fn share(headers: &mut Headers, origin: Option<&str>) {
    let names = headers.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
    add_if_missing(headers, "access-control-expose-headers", &names);
    allow_origin(headers, origin);
}

fn allow_origin(headers: &mut Headers, origin: Option<&str>) {
    add_if_missing(headers, "access-control-allow-origin", origin.unwrap_or("*"));
    if origin.is_some() {
        add_if_missing(headers, "access-control-allow-credentials", "true");
    }
}
