//! What people see: words in pixels, layout, consistency and differences.

mod against;
mod inspect;
mod ocr;

truetap_tests::suite!(sight: canvas_taps, changes, consistency, layout, pixels);
