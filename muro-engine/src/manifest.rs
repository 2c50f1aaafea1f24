//! The language's own manifest: `muro.toml`, or `[package.metadata.muro]` in a `Cargo.toml`.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::{Path, PathBuf};

use muro_core::kernel::Fuel;
use serde::Deserialize;

use crate::error::Result;
use crate::files;
use crate::toml_file::parse_toml;

/// The name of the manifest's own file.
pub const MANIFEST_FILE: &str = "muro.toml";

/// The most fuel that a manifest can give. The reference's fuel bounds depth alone, so projects
/// set millions. Ours also bounds an entry's memory, which at this value stays under 1 GiB.
const MOST_FUEL: u32 = 16_000;

/// The keys that bear on judging. The others are the reference's business.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, expecting = "a table")]
pub struct Manifest {
    fuel: Option<NonZeroU64>,
    modules: Vec<Module>,
    #[serde(skip)]
    folder: PathBuf,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(expecting = "a table")]
struct Module {
    book: Option<PathBuf>,
}

#[derive(Deserialize)]
struct CargoManifest {
    package: Option<Package>,
}

#[derive(Deserialize)]
struct Package {
    metadata: Option<Metadata>,
}

#[derive(Deserialize)]
struct Metadata {
    muro: Option<Manifest>,
}

impl Manifest {
    /// The manifest in a folder, or else the nearest one above it in the same repository.
    pub fn nearest(start: &Path) -> Result<Self> {
        for folder in start.ancestors() {
            if let Some(manifest) = Self::read(folder)? {
                return Ok(Self { folder: folder.to_owned(), ..manifest });
            }
            if folder.join(".git").exists() {
                break;
            }
        }
        Ok(Self::default())
    }

    /// The reference refuses a folder with both kinds. Here the higher fuel counts.
    fn read(folder: &Path) -> Result<Option<Self>> {
        let mut found = Vec::new();
        let path = folder.join(MANIFEST_FILE);
        if path.is_file() {
            found.push(parse_toml::<Self>(&files::read_text(&path)?, &files::shown(&path))?);
        }
        let path = folder.join("Cargo.toml");
        // Most have no such table, and need not be parsed at each start of a test binary.
        if let Some(text) = files::read_text(&path).ok().filter(|text| text.contains("metadata")) {
            let cargo: CargoManifest = parse_toml(&text, &files::shown(&path))?;
            found.extend(cargo.package.and_then(|package| package.metadata?.muro));
        }
        Ok(found.into_iter().max_by_key(|manifest| manifest.fuel))
    }

    /// Its fuel on our scale, if that is more than the default.
    pub fn fuel(&self) -> Option<NonZeroU32> {
        let fuel = self.fuel?.get().min(MOST_FUEL.into()) as u32;
        NonZeroU32::new(fuel).filter(|_| Fuel(fuel) > Fuel::default())
    }

    /// Whether the reference has more fuel than [`Self::fuel`] tells.
    pub fn has_more_fuel(&self) -> bool {
        self.fuel.is_some_and(|fuel| fuel.get() > MOST_FUEL.into())
    }

    /// The books from which it generates modules.
    pub fn books(&self) -> impl Iterator<Item = PathBuf> {
        self.modules.iter().filter_map(|module| Some(self.folder.join(module.book.as_ref()?)))
    }
}
