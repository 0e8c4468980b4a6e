//! `truetap inspect`.
