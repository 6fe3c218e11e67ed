//! Embeds `stdlib/` as a table of paths and texts, and tells the crate which profile it is built in.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn gather(directory: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        if path.is_dir() {
            gather(&path, files)?;
        } else if matches!(path.extension().and_then(|extension| extension.to_str()), Some("apl" | "css" | "js")) {
            files.push(path);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=stdlib");
    println!("cargo::rustc-env=APLAN_PROFILE={}", env::var("PROFILE")?);
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("stdlib");
    let mut files = Vec::new();
    gather(&root, &mut files)?;
    files.sort();
    let mut table = String::from("&[\n");
    for path in files {
        let name = path.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
        table += &format!("({name:?}, include_str!({path:?})),\n");
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("library.rs"), table + "]")?)
}
