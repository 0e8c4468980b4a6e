//! Truetap's mock rules: from a request to its reply.
