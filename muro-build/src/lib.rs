//! Embeds Muro books from a build script.
