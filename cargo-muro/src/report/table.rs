//! Columns for a terminal.

use anstyle::Style;
use muro_engine::text::printable;

pub const BOLD: Style = Style::new().bold();

/// A table of names and figures, each row in its own style.
pub fn table<const N: usize>(
    title: &str,
    columns: [&str; N],
    mut rows: Vec<(Style, String, [String; N])>,
) -> String {
    const WIDEST_NAME: usize = 72;
    rows.insert(0, (BOLD, title.to_owned(), columns.map(str::to_owned)));
    let names = rows.iter().map(|(_, name, _)| name.chars().count());
    let name_width = names.max().unwrap_or(0).min(WIDEST_NAME);
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|(.., cells)| cells[column].chars().count()).max().unwrap_or(0)
    });
    let lines = rows.iter().map(|(style, name, cells)| {
        let cells = cells.iter().zip(widths).map(|(cell, width)| format!("  {cell:>width$}"));
        let cells: String = cells.collect();
        format!("{style}{:name_width$}{}{style:#}", printable(name), cells.trim_end())
    });
    lines.collect::<Vec<_>>().join("\n")
}
