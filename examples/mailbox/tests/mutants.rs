use example_mailbox::Mailbox;
use muro_harness::muro_book;
use muro_harness::oracle::{Armed, Oracle, Outcome};

/// The book and the Rust code hand out the same messages, however many were sent.
fn same_messages(book: &Armed) -> Outcome {
    for count in 0..=4 {
        let (mut code, mut spec) = (Mailbox::default(), Vec::<u32>::new());
        for message in 1..=count {
            code.send(message);
            spec = book.call("send", (spec, message))?;
        }
        for _ in 0..=count {
            let received: Option<u32>;
            (received, spec) = book.call("receive", (spec,))?;
            assert_eq!(received, code.receive());
        }
    }
    Ok(())
}

fn main() -> std::process::ExitCode {
    muro_harness::run_with_oracles(
        [muro_book!("specs/mailbox.muro")],
        [Oracle::new("rust", same_messages)],
    )
}
