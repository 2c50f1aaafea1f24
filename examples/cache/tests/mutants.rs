use example_cache::Cache;
use muro_harness::muro_book;
use muro_harness::oracle::Oracle;

#[derive(serde::Deserialize)]
enum Op {
    Get(u32),
    Put(u32, u32),
    Remove(u32),
}

fn main() -> std::process::ExitCode {
    let rust = Oracle::state_machine("init", "step", Cache::new, |cache, op| {
        let found = match op {
            Op::Get(key) => cache.get(key),
            Op::Put(key, value) => cache.put(key, value),
            Op::Remove(key) => cache.remove(key),
        };
        (found, cache.size())
    });
    muro_harness::run_with_oracles([muro_book!("specs/cache.muro")], [rust])
}
