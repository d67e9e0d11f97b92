//! Changes to YAML text that keep everything else as it was typed.
