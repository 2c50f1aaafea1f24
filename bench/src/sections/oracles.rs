//! `report` on the bank example, whose mutants are also replayed against a model's traces.

use std::fs;

use anyhow::Result;

use crate::site::{self, Site};
use crate::table::{heading, row};

pub fn print(site: &Site) -> Result<()> {
    heading("Oracles", &["Traces", "`--operators classic`", "`report`"]);
    let (example, project) = (site::checkout().join("examples/bank"), site.folder.join("oracles"));
    let traces: Vec<_> = fs::read_dir(example.join("bank.traces"))?.collect::<Result<_, _>>()?;
    for copies in [0, 1, 10] {
        site::clear(&project)?;
        fs::create_dir(project.join("bank.traces"))?;
        fs::copy(example.join("bank.muro"), project.join("bank.muro"))?;
        let settings =
            if copies > 0 { fs::read(example.join("muro-mutants.toml"))? } else { Vec::new() };
        fs::write(project.join("muro-mutants.toml"), settings)?;
        for copy in 0..copies {
            for trace in &traces {
                let name = format!("bank.traces/{copy}-{}", trace.file_name().display());
                fs::copy(trace.path(), project.join(name))?;
            }
        }
        let report = |operators| {
            let arguments = ["report", "--out", "out", "--operators", operators];
            site.time(site.muro_in(&project, &[1]).args(&arguments))
        };
        row(&(copies * traces.len()).to_string(), &[report("classic")?, report("all")?]);
    }
    Ok(())
}
