//! Adds what a mutation test needs to a `Cargo.toml`, and changes nothing else in it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value, value};

use crate::line_ends::LineEnds;

const DEPENDENCY: &str = "muro-harness";
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A TOML file that is being edited.
pub struct Manifest {
    pub path: PathBuf,
    original: String,
    document: DocumentMut,
}

impl Manifest {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let unreadable = || format!("cannot read {}", path.display());
        let original = fs::read_to_string(path).with_context(unreadable)?;
        let document = original.parse().with_context(unreadable)?;
        Ok(Self { path: path.to_owned(), original, document })
    }

    /// The item at a path of keys.
    pub fn get(&self, keys: &[&str]) -> Option<&Item> {
        keys.iter().try_fold(self.document.as_item(), |item, key| item.get(key))
    }

    /// The edited text, with the byte order mark and line ends that `toml_edit` drops.
    pub fn text(&self) -> String {
        let mark = if self.original.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        self.with_line_ends(&format!("{mark}{}", self.document))
    }

    fn with_line_ends(&self, text: &str) -> String {
        LineEnds::of(self.original.as_bytes()).apply(text)
    }

    /// Whether this workspace root says where its members get the harness.
    pub fn shares_dependency(&self) -> bool {
        self.get(&["workspace", "dependencies", DEPENDENCY]).is_some()
    }

    pub fn has_dependency(&self) -> bool {
        [self.dev_dependencies(), "dependencies"]
            .iter()
            .any(|of| self.get(&[of, DEPENDENCY]).is_some())
    }

    pub fn add_dependency(&mut self, source: Value) -> anyhow::Result<()> {
        self.table(&[self.dev_dependencies()])?.insert(DEPENDENCY, value(source));
        Ok(())
    }

    /// Cargo takes an older spelling too, but passes over it once the newer is there.
    fn dev_dependencies(&self) -> &'static str {
        self.spelling("dev-dependencies", "dev_dependencies")
    }

    fn spelling(&self, usual: &'static str, old: &'static str) -> &'static str {
        if self.get(&[usual]).is_none() && self.get(&[old]).is_some() { old } else { usual }
    }

    /// In edition 2015, the first `[[test]]` ends the search for tests, unless that is asked for.
    pub fn keep_finding_tests(&mut self) -> anyhow::Result<()> {
        if self.get(&["test"]).is_none() {
            self.table(&[self.spelling("package", "project")])?
                .entry("autotests")
                .or_insert(value(true));
        }
        Ok(())
    }

    /// The `[[test]]` of this name.
    pub fn test_target(&self, name: &str) -> Option<&dyn TableLike> {
        let targets = self.document.get("test")?;
        (0..)
            .map_while(|at| targets.get(at)?.as_table_like())
            .find(|target| target.get("name").and_then(Item::as_str) == Some(name))
    }

    pub fn add_test_target(&mut self, name: &str) -> anyhow::Result<()> {
        let fields = [("name", Value::from(name)), ("harness", Value::from(false))];
        match self.document.entry("test").or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
            Item::ArrayOfTables(targets) => targets.push(Table::from_iter(fields)),
            Item::Value(Value::Array(targets)) => targets.push(InlineTable::from_iter(fields)),
            _ => bail!("`test` in {} is not a list of targets", self.path.display()),
        }
        Ok(())
    }

    /// Optimises the checker in test builds, where no level is set. Tells whether it did.
    pub fn optimise_checker(&mut self) -> anyhow::Result<bool> {
        let checker = self.package_key("muro-core");
        if self.get(&["profile", "dev", "package", &checker, "opt-level"]).is_some() {
            return Ok(false);
        }
        // Cargo has no `lto` for one package. It does nothing to those that are not optimised.
        if !self.optimises_dev_builds() {
            self.table(&["profile", "dev"])?.entry("lto").or_insert(value("off"));
        }
        self.add_to_package_profile("muro-core", &[("opt-level", 2.into())])?;
        // Without the rest, a first build takes twice as long.
        let cheaper = [("codegen-units", 3.into()), ("overflow-checks", false.into())];
        self.add_to_package_profile("muro-core", &cheaper)?;
        let lean = ["debug", "debug-assertions", "incremental"].map(|key| (key, false.into()));
        for package in ["muro-core", "muro-engine", "muro-harness", "muro-syntax"] {
            self.add_to_package_profile(package, &lean)?;
        }
        Ok(true)
    }

    /// Whether `dev`, or a profile that may inherit from it, sets an `opt-level`.
    fn optimises_dev_builds(&self) -> bool {
        entries(self.get(&["profile"])).any(|(name, profile)| {
            let base = profile.get("inherits").and_then(Item::as_str).unwrap_or(name);
            !["release", "bench"].contains(&base) && optimises(profile)
        })
    }

    /// The key of a package's overrides, which may name a version. Cargo refuses a second one.
    fn package_key(&self, package: &str) -> String {
        let mut keys = entries(self.get(&["profile", "dev", "package"])).map(|(key, _)| key);
        keys.find(|key| key.split(['@', ':']).next() == Some(package)).unwrap_or(package).into()
    }

    /// Adds the settings that a package does not have yet.
    fn add_to_package_profile(
        &mut self,
        package: &str,
        settings: &[(&str, Value)],
    ) -> anyhow::Result<()> {
        let package = &self.package_key(package);
        self.table(&["profile", "dev", "package"])?
            .entry(package)
            .or_insert(value(InlineTable::new()));
        let profile = self.table(&["profile", "dev", "package", package])?;
        for (key, setting) in settings {
            profile.entry(key).or_insert(value(setting.clone()));
        }
        Ok(())
    }

    /// The table at a path of keys. Those made on the way get no header while they are empty.
    fn table(&mut self, keys: &[&str]) -> anyhow::Result<&mut dyn TableLike> {
        let mut table: &mut dyn TableLike = self.document.as_table_mut();
        for key in keys {
            if !table.contains_key(key) {
                let mut missing = Table::new();
                missing.set_implicit(true);
                table.insert(key, Item::Table(missing));
            }
            let inner = table.get_mut(key).and_then(Item::as_table_like_mut);
            table = inner
                .with_context(|| format!("`{key}` in {} is not a table", self.path.display()))?;
        }
        Ok(table)
    }
}

/// Whether a profile sets an `opt-level`, for itself or for some package.
fn optimises(profile: &Item) -> bool {
    entries(Some(profile)).any(|(key, inner)| key == "opt-level" || optimises(inner))
}

fn entries(table: Option<&Item>) -> impl Iterator<Item = (&str, &Item)> {
    table.and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter)
}
