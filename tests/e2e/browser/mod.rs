//! What the browser driver sees, waits for and judges.

mod diff;
mod evidence;

truetap_tests::suite!(browser: changes, data, dead_taps, frames, input, mocks, navigation, settling, words);
