//! Whether a card's picture, title and price are together on another screen.
