//! Targets and assertions that only pixels can answer.
