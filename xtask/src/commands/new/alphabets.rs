//! Spells Latin letters with accents, Cyrillic and Greek in ASCII.

/// Each entry is some lower-case letters, and how all of them are spelt.
const SPELLINGS: &str = "\
    àáâãäåāăąảạấầẩẫậắằẳẵặаαά:a бβ:b çćč:c ďđðдδ:d èéêëēėęěəẻẽẹếềểễệеёэєεέ:e фφ:f ğģгґγ:g һ:h \
    ìíîïīįıỉĩịиіїηήιί:i ј:j ķкқκ:k ĺļľłлλ:l мμ:m ñńņňнңν:n \
    òóôõöøōőơỏọốồổỗộớờởỡợоөοόωώ:o пπ:p ŕřрρ:r śşšșсσς:s ţťțтτ:t \
    ùúûüūůűųưủũụứừửữựуўұү:u в:v ξ:x ýÿỳỷỹỵйыυύ:y źżžзζ:z æ:ae œ:oe ß:ss þθ:th \
    ж:zh х:kh ц:ts чћχ:ch ш:sh щ:shch ю:yu я:ya ђ:dj љ:lj њ:nj џ:dz ψ:ps ъь'\u{2019}:";

/// Lower-case `text` with every letter that we can spell replaced. The others stay.
pub fn in_ascii(text: &str) -> String {
    let mut spelt = String::new();
    let is_accent = |letter| ('\u{300}'..='\u{36f}').contains(&letter);
    for letter in text.chars().filter(|&letter| !is_accent(letter)) {
        let mut entries = SPELLINGS.split(' ').filter_map(|entry| entry.split_once(':'));
        match entries.find(|(letters, _)| letters.contains(letter)) {
            Some((_, spelling)) => spelt += spelling,
            None => spelt.push(letter),
        }
    }
    spelt
}
