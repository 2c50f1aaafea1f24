//! How a message is drawn.

use expect_test::expect;
use muro_engine::message::{Excerpt, Message};

fn marking(source: &str, marked: &str) -> Message {
    let start = source.find(marked).unwrap();
    let excerpt = Excerpt::new("a.muro", source.as_bytes(), start..start + marked.len());
    Message::error("wrong").at(excerpt.label("here"))
}

#[test]
fn a_mark_stands_under_its_text_after_tabs_and_wide_characters() {
    let source = format!("{}first\r\n\t語 λ plus a b -- \u{202e}c\r\n", "\n".repeat(8));
    let message = marking(&source, "plus a").note("one\ntwo").help("three");
    expect![[r#"
        error: wrong
          --> a.muro:10:9
           |
         9 | first
        10 |     語 λ plus a b -- �c
           |          ^^^^^^ here
           |
           = note: one
                   two
           = help: three"#]]
    .assert_eq(&message.to_string());
    assert_eq!(anstream::adapter::strip_str(&message.styled()).to_string(), message.to_string());
}

#[test]
fn a_mark_may_span_lines() {
    expect![[r#"
        error: wrong
         --> a.muro:1:3
          |
        1 |   f (match n
          |  ___^
        2 | |   | 0 => 1
        3 | |   | suc p => p) 2
          | |_______________^ here"#]]
    .assert_eq(
        &marking(
            "f (match n\n  | 0 => 1\n  | suc p => p) 2",
            "(match n\n  | 0 => 1\n  | suc p => p)",
        )
        .to_string(),
    );
}
