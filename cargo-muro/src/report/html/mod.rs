//! The HTML report: one file that holds its styles, its scripts and the run.

mod data;
mod findings;
mod meanings;

use super::{Report, json_for_script};

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>Mutation report</title>"#;

const STYLES: &str = concat!(
    include_str!("theme.css"),
    include_str!("parts.css"),
    include_str!("header.css"),
    include_str!("layout.css"),
    include_str!("list.css"),
    include_str!("source.css"),
    include_str!("detail.css"),
    include_str!("tables.css")
);

const BODY: &str = include_str!("page.html");

/// The scripts share one scope, and `main.js` starts them.
const SCRIPTS: &str = concat!(
    include_str!("dom.js"),
    include_str!("rows.js"),
    include_str!("run.js"),
    include_str!("route.js"),
    include_str!("highlight.js"),
    include_str!("change.js"),
    include_str!("summary.js"),
    include_str!("filters.js"),
    include_str!("listbox.js"),
    include_str!("edits.js"),
    include_str!("mutants.js"),
    include_str!("source.js"),
    include_str!("detail.js"),
    include_str!("table.js"),
    include_str!("scores.js"),
    include_str!("evidence.js"),
    include_str!("oracles.js"),
    include_str!("views.js"),
    include_str!("keys.js"),
    include_str!("main.js"),
);

pub fn page(report: &Report) -> String {
    let run = json_for_script(&data::Run::of(report));
    format!(
        "{HEAD}\n<style>\n{STYLES}</style>\n{BODY}\
         <script id=\"run\" type=\"application/json\">{run}</script>\n\
         <script type=\"module\">\n{SCRIPTS}</script>\n"
    )
}
