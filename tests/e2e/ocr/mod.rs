//! `truetap ocr`, and the weights that it needs.
