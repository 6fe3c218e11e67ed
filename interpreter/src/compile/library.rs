//! The standard library as it is built in.

/// The files of the library, by their paths inside it.
pub const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

pub fn standard_names<'a>() -> impl Iterator<Item = &'a str> {
    BUILT_IN.iter().filter_map(|(path, _)| path.strip_suffix(".apl")).filter(|name| !name.contains('/'))
}
