//! What `truetap inspect` asks of a page, beyond steps.
