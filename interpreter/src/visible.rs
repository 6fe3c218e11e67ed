//! Users' text, made harmless to show.

/// Whether a character commands a terminal, reorders or breaks the text around it, or is barred from XML.
pub fn is_disturbing(character: char) -> bool {
    character.is_control() && character != '\t'
        || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

/// The text on one line, with an escape for each disturbing character and for each byte that is not UTF-8.
pub fn visible(text: &[u8]) -> String {
    let mut shown = String::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            match u32::from(character) {
                _ if !is_disturbing(character) => shown.push(character),
                code @ ..0x80 => shown += &format!("\\x{code:02X}"),
                code => shown += &format!("\\u{{{code:X}}}"),
            }
        }
        shown.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    shown
}
