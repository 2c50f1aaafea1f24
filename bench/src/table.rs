//! Markdown tables, printed a row at a time so that a long run shows its progress.

/// Begins a table whose first column names the row and whose others hold figures.
pub fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n");
    println!("| {} |", columns.join(" | "));
    println!("|---|{}", "--:|".repeat(columns.len() - 1));
}

pub fn row(name: &str, cells: &[String]) {
    println!("| {name} | {} |", cells.join(" | "));
}

pub fn time(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.1} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.1} s"),
    }
}

pub fn memory(megabytes: f64) -> String {
    format!("{megabytes:.0} MB")
}

pub fn ratio(ratio: f64) -> String {
    format!("{ratio:.1}×")
}
