//! The format of the Rewrite Engines Competition.
