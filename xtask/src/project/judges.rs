//! The online judges that we know by their address. `docs/judges.md` shows the same table.

use super::Edition::{self, E2018, E2021, E2024};

#[derive(Clone, Copy, Hash)]
pub struct Judge {
    pub name: &'static str,
    /// Its subdomains count too.
    pub host: &'static str,
    /// Oldest first. Empty if they are not known.
    pub editions: &'static [Edition],
    pub cfgs: &'static [&'static str],
    pub source_limit_bytes: Option<usize>,
    pub is_windows: bool,
}

const fn judge(
    name: &'static str,
    host: &'static str,
    editions: &'static [Edition],
    source_limit_bytes: Option<usize>,
) -> Judge {
    Judge { name, host, editions, cfgs: &[], source_limit_bytes, is_windows: false }
}

const JUDGES: [Judge; 11] = [
    Judge { cfgs: &["atcoder"], ..judge("AtCoder", "atcoder.jp", &[E2024], Some(512 << 10)) },
    judge("Baekjoon", "acmicpc.net", &[E2021, E2024], None),
    Judge {
        cfgs: &["ONLINE_JUDGE"],
        is_windows: true,
        ..judge("Codeforces", "codeforces.com", &[E2021, E2024], Some(64_000))
    },
    judge("CodinGame", "codingame.com", &[], Some(100_000)),
    judge("CSES", "cses.fi", &[E2018, E2021], None),
    judge("DMOJ", "dmoj.ca", &[E2021], Some(64 << 10)),
    judge("Kattis", "kattis.com", &[E2021], Some(128 << 10)),
    judge("Library Checker", "judge.yosupo.jp", &[E2024], Some(1 << 20)),
    judge("Luogu", "luogu.com.cn", &[E2024], None),
    judge("QOJ", "qoj.ac", &[E2021], None),
    judge("yukicoder", "yukicoder.me", &[E2024], None),
];

impl Judge {
    /// The address is only text. Nothing is contacted.
    pub fn at(url: &str) -> Option<Judge> {
        let url = url.trim().to_lowercase();
        let without_scheme = url.strip_prefix("https://").or(url.strip_prefix("http://"));
        let authority = without_scheme.unwrap_or(&url).split(['/', '?', '#']).next()?;
        let host = authority.rsplit('@').next()?.split(':').next()?;
        JUDGES.into_iter().find(|judge| format!(".{host}").ends_with(&format!(".{}", judge.host)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_host_chooses_the_judge() {
        for (url, name) in [
            ("https://atcoder.jp/contests/abc1/tasks/abc1_a", Some("AtCoder")),
            ("HTTP://M1.Codeforces.com:443?from=atcoder.jp", Some("Codeforces")),
            ("open.kattis.com/problems/hello", Some("Kattis")),
            ("https://notatcoder.jp/", None),
            ("https://atcoder.jp.example/atcoder.jp", None),
        ] {
            assert_eq!(Judge::at(url).map(|judge| judge.name), name, "{url}");
        }
    }

    #[test]
    fn the_manual_shows_the_same_table() {
        let rows =
            JUDGES.map(|Judge { name, host, editions, cfgs, source_limit_bytes, is_windows }| {
                let editions = Vec::from_iter(editions.iter().map(Edition::to_string)).join(", ");
                let limit = source_limit_bytes.map(|bytes| bytes.to_string()).unwrap_or_default();
                let system = if is_windows { "Windows" } else { "Linux" };
                format!(
                    "| {name} | {host} | {editions} | {} | {limit} | {system} |\n",
                    cfgs.join(", ")
                )
            });
        let manual = include_str!("../../../docs/judges.md");
        assert!(manual.contains(&format!("---|\n{}\n", rows.concat())), "{}", rows.concat());
    }
}
