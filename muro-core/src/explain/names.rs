//! Names for suggested evidence.

/// The longest that the arguments may be in a name.
const LONGEST: usize = 32;
/// A longer text is named by its length.
const LONGEST_TEXT: usize = 24;

/// The words of a call, joined by `-`, and then a number if that name is taken.
pub(super) fn name_for(call: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
    let mut words = words(call).into_iter();
    let mut name = words.next().unwrap_or_else(|| "call".to_owned());
    let longest = name.len() + LONGEST;
    if !call.contains(' ') {
        name.push_str("-value");
    }
    for word in words {
        if name.len() + word.len() >= longest {
            break;
        }
        name = format!("{name}-{word}");
    }
    let numbered = (2..).map(|number| format!("{name}-case-{number}"));
    let mut names = std::iter::once(name.clone()).chain(numbered);
    names.find(|name| !is_taken(name)).expect("finitely many names are taken")
}

/// What a reader would call the parts of a term, up to the first function in it.
fn words(mut rest: &str) -> Vec<String> {
    let mut words = Vec::new();
    while let Some(start) = rest.find(|letter| !matches!(letter, ' ' | '(' | ')' | ',')) {
        rest = &rest[start..];
        if let Some(text) = rest.strip_prefix('"').or_else(|| rest.strip_prefix("b\"")) {
            rest = text_words(text, &mut words);
            continue;
        }
        let word;
        (word, rest) = rest.split_at(rest.find([' ', '(', ')', ',']).unwrap_or(rest.len()));
        match word {
            "::" | "match" | "toU8" | "toU32" | "toU64" | "toI64" => {}
            "motive" => break,
            "λ" | "unfold" => {
                words.push(if word == "λ" { "function" } else { "stream" }.to_owned());
                break;
            }
            "[]" => words.push("nil".to_owned()),
            _ => words.push(word.trim_start_matches(':').replace('.', "-")),
        }
    }
    words
}

/// Adds the words of a text that has lost its opening quote, and gives what follows it.
fn text_words<'t>(text: &'t str, words: &mut Vec<String>) -> &'t str {
    let (mut letters, mut own, mut length) = (text.chars(), Vec::<String>::new(), 0);
    let mut is_in_word = false;
    while let Some(letter) = letters.next().filter(|&letter| letter != '"') {
        length += 1;
        if letter.is_ascii_alphanumeric() {
            own.extend((!is_in_word).then(String::new));
            own.last_mut().into_iter().for_each(|word| word.push(letter));
        } else if letter == '\\' {
            own.push(match letters.next() {
                Some('x') => format!("x{}", String::from_iter(letters.by_ref().take(2))),
                Some('r') => "cr".to_owned(),
                Some('n') => "lf".to_owned(),
                Some('t') => "tab".to_owned(),
                other => mark(other.unwrap_or('\\')),
            });
        } else {
            own.push(mark(letter));
        }
        is_in_word = letter.is_ascii_alphanumeric();
    }
    match length {
        0 => words.push("empty".to_owned()),
        1..=LONGEST_TEXT => words.append(&mut own),
        _ => words.extend(
            own.into_iter().take(1).filter(|it| it.len() < 12).chain([format!("{length}-long")]),
        ),
    }
    letters.as_str()
}

fn mark(letter: char) -> String {
    let name = match letter {
        ' ' => "space",
        '!' => "bang",
        '"' | '\'' => "quote",
        '#' => "hash",
        '$' => "dollar",
        '%' => "percent",
        '&' => "and",
        '(' | '[' | '{' => "open",
        ')' | ']' | '}' => "close",
        '*' => "star",
        '+' => "plus",
        ',' => "comma",
        '-' => "dash",
        '.' => "dot",
        '/' => "slash",
        ':' => "colon",
        ';' => "semicolon",
        '<' => "lt",
        '=' => "eq",
        '>' => "gt",
        '?' => "query",
        '@' => "at",
        '\\' => "backslash",
        '_' => "underscore",
        '|' => "bar",
        _ => return format!("x{:02x}", u32::from(letter)),
    };
    name.to_owned()
}
