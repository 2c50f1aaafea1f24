//! Asking cargo. That takes longer than judging a small book, so it is done only when needed.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::environment;
use crate::error::{Error, Result};

/// Whether a folder is in a crate or a workspace.
pub fn governs(folder: &Path) -> bool {
    folder.ancestors().any(|folder| folder.join("Cargo.toml").is_file())
}

/// What `cargo metadata` says of the workspace around a folder, without its dependencies.
pub fn metadata(folder: &Path) -> Result<serde_json::Value> {
    let mut cargo = Command::new(environment::variable("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1", "--color=never"]);
    if environment::variable("CARGO_TARGET_DIR").is_none() {
        // Cargo refuses an empty one.
        cargo.env_remove("CARGO_TARGET_DIR");
    }
    // A relative `CARGO_TARGET_DIR` starts at the working directory, so cargo is run there too.
    let manifest = folder.ancestors().map(|it| it.join("Cargo.toml")).find(|it| it.is_file());
    cargo.arg("--manifest-path").arg(manifest.unwrap_or_else(|| folder.join("Cargo.toml")));
    let answer = cargo.stdin(Stdio::null()).output();
    let answer = answer.map_err(|cause| Error::new(format!("cannot start cargo: {cause}")))?;
    serde_json::from_slice(&answer.stdout).map_err(|_| {
        let complaint = String::from_utf8_lossy(&answer.stderr);
        Error::new(format!("cargo cannot read this workspace\n{}", complaint.trim_end()))
    })
}
