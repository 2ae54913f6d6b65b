// Added to a copy of each proc-macro crate, to log what its macros are given and return.
// It is no module of xtask, and it compiles in every edition.
//
// A record is a line for the macro, a line for each token of its input, `=`, and a line
// for each token of its output. Their fields are parted by tabs, and start with a position.
#[allow(warnings)]
mod __recorder {
    extern crate proc_macro;
    use self::proc_macro::{Delimiter, Spacing, Span, TokenStream, TokenTree};
    use std::io::Write;

    // Logs one call of the macro that `about` describes, and passes its `output` on.
    pub fn record(about: &str, input: TokenStream, output: TokenStream) -> TokenStream {
        let mut log = String::from("!\t");
        add_line(&mut log, Span::call_site(), about);
        add_tokens(&mut log, input);
        log.push_str("=\n");
        add_tokens(&mut log, output.clone());
        if let Some(path) = ::std::env::var_os("XTASK_EXPANSIONS") {
            let file = ::std::fs::OpenOptions::new().create(true).append(true).open(path);
            let _ = file.and_then(|mut file| file.write_all(log.as_bytes()));
        }
        output
    }

    fn add_tokens(log: &mut String, tokens: TokenStream) {
        // Rustc splits `::` and `'a` into two tokens.
        let mut joined = String::new();
        let mut start = None;
        for token in tokens {
            let span = *start.get_or_insert(token.span());
            match token {
                TokenTree::Group(group) => {
                    if !joined.is_empty() {
                        add_line(log, span, &joined);
                    }
                    let (open, close) = match group.delimiter() {
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::Parenthesis => ("(", ")"),
                        Delimiter::None => ("$(", ")"),
                    };
                    add_line(log, group.span(), open);
                    add_tokens(log, group.stream());
                    add_line(log, group.span_close(), close);
                }
                TokenTree::Punct(ref mark) if mark.spacing() == Spacing::Joint => {
                    joined.push(mark.as_char());
                    continue;
                }
                _ => add_line(log, span, &format!("{}{}", joined, token)),
            }
            joined.clear();
            start = None;
        }
        if let Some(span) = start {
            add_line(log, span, &joined);
        }
    }

    fn add_line(log: &mut String, span: Span, text: &str) {
        // No source holds these two control characters outside an escape.
        let text = text.replace('\n', "\u{1}").replace('\r', "\u{2}");
        log.push_str(&format!("{}\t{}\t{}\t{}\n", span.file(), span.line(), span.column(), text));
    }
}
