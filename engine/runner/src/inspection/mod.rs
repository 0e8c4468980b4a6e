//! Inspecting a site with no script.
