//! Runs one Truetap step over one driver.
