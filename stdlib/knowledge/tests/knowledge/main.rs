mod drawing;
mod file;
mod learning;
mod lessons;
mod notes;
mod properties;
