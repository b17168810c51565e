//! What the command says on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use momfit_table::{Notice, Reason};

use crate::text::printable;

/// Passes on what the reader decided, with the option that decides otherwise.
pub fn tell(notices: &[Notice]) {
    /// More would scroll the answer off the screen.
    const TOLD_OF_A_KIND: usize = 5;
    let mut counts = std::collections::HashMap::new();
    for notice in notices {
        let count = counts.entry(std::mem::discriminant(notice)).or_insert(0);
        *count += 1;
        let advice = match notice {
            Notice::LeftOut { reason: Reason::Identifier, .. } => {
                " (--numeric or --categorical keeps it)"
            }
            Notice::LeftOut { reason: Reason::Dates, .. } => " (--categorical keeps it)",
            Notice::CodesAsNumbers { .. } => " (see --categorical and --drop)",
            Notice::Scale { .. } => " (if it means no value, list it in --missing)",
            Notice::ThousandsComma => " (see --decimal)",
            _ => "",
        };
        if *count <= TOLD_OF_A_KIND {
            note(format_args!("{notice}{advice}"));
        }
    }
    let untold: usize = counts.values().map(|count| count.saturating_sub(TOLD_OF_A_KIND)).sum();
    if untold > 0 {
        note(format_args!("and {untold} more like these"));
    }
}

/// Tells the user something on standard error.
pub fn note(message: impl Display) {
    say("note", message);
}

/// Tells the user that a result is not to be trusted as it stands.
pub fn warn(message: impl Display) {
    say("warning", message);
}

/// Writes one line, after its label.
pub fn say(label: &str, message: impl Display) {
    // If standard error is closed, nobody is left to tell.
    let _ = writeln!(io::stderr(), "{label}: {}", printable(&message.to_string()));
}
