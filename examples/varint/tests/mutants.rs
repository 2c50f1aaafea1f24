use example_varint::{decode, encode, encoded_len, unzigzag, zigzag};
use muro_harness::muro_book;
use muro_harness::oracle::Oracle;

fn main() -> std::process::ExitCode {
    muro_harness::run_with_oracles(
        [muro_book!("specs/varint.muro")],
        [
            Oracle::function("encode", encode),
            Oracle::function("encoded-len", encoded_len),
            Oracle::function("decode", |bytes: Vec<u8>| {
                decode(&bytes).map(|(number, rest)| (number, rest.to_vec()))
            }),
            Oracle::function("zigzag", zigzag),
            Oracle::function("unzigzag", unzigzag),
        ],
    )
}
