//! The bounds on time, memory and stack.

/// The size of one file. Whoever reads the file enforces it.
pub const MAX_CONTRACT_BYTES: u64 = 32 << 20;
/// All files of a contract together, once parsed and with YAML's aliases expanded.
pub(crate) const MAX_EXPANDED_BYTES: usize = 128 << 20;
/// The files of one contract.
pub(crate) const MAX_FILES: usize = 5_000;
/// Lists and objects within each other. A file may have no more, and a recording is followed no deeper.
pub(crate) const MAX_NESTING: usize = 100;
/// The keys, values and brackets that the aliases of one YAML file may repeat.
pub(crate) const MAX_YAML_ALIAS_EVENTS: usize = 1_000_000;
/// `$ref`s in a row, each of which points at the next.
pub(crate) const MAX_REF_CHAIN: usize = 64;
/// The base paths that the variables of one server may spell.
pub(crate) const MAX_SERVER_URLS: usize = 256;
/// Schemas within each other that a check follows. What lies deeper contradicts nothing.
pub(crate) const MAX_CHECK_DEPTH: usize = 256;
/// How often one check holds a value to a schema. What is left after that contradicts nothing.
pub(crate) const MAX_CHECK_STEPS: usize = 5_000_000;
/// The mismatches that one check reports.
pub(crate) const MAX_MISMATCHES: usize = 20;
