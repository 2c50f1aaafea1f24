//! Whatever a book holds, a message about it is short and safe on a terminal.

use muro_engine::message::{Excerpt, Message};

#[test]
fn any_span_of_any_bytes_is_drawn_safely() {
    let long = "λ".repeat(400);
    let pieces: [&[u8]; 12] = [
        b"def x ",
        b"\n",
        b"\r\n",
        b"\r",
        b"\t",
        b"\x1b[31m",
        b"\0",
        b"\xff",
        b"\xc2\x91",
        "\u{feff}→".as_bytes(),
        "漢\u{301}".as_bytes(),
        long.as_bytes(),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let source: Vec<u8> =
            (0..random.usize(..12)).flat_map(|_| random.choice(pieces).unwrap()).copied().collect();
        let start = random.usize(..=source.len());
        let span = start..random.usize(start..=source.len());
        let text = String::from_utf8_lossy(&source);
        let excerpt = Excerpt::new("a\x1b.muro", &source, span.clone()).label(&text);
        let drawn = Message::error(&*text).at(excerpt).note(&*text).to_string();
        assert!(drawn.contains("--> a␛.muro:"), "{source:?} at {span:?}:\n{drawn}");
        assert!(!drawn.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "{drawn:?}");
    }
}

#[test]
fn a_huge_line_is_cut_around_the_mark_and_its_column_counts_bytes() {
    let source = format!("{0} here {0}", "λ".repeat(500_000));
    let start = source.find("here").unwrap();
    let excerpt = Excerpt::new("big.muro", source.as_bytes(), start..start + 4);
    let drawn = Message::error("too long").at(excerpt).to_string();
    assert!(drawn.contains("--> big.muro:1:1000002\n") && drawn.contains("λ here λ"), "{drawn}");
    assert!(drawn.len() < 1000);
}
