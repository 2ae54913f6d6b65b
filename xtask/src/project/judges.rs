//! The online judges that we know by their address. To add one, add a row to [`JUDGES`], and the
//! same row to `docs/judges.md`. A test compares the two, and prints the row that it expects.

use super::Edition::{self, E2018, E2021, E2024};
use super::settings::Table;
use super::{Package, Problem, RustVersion};

/// How one online judge builds and runs Rust. What we do not know is empty or `None`.
#[derive(Clone, Copy, Hash)]
pub struct Judge {
    pub name: &'static str,
    /// Its own host and its mirrors. Their subdomains count too.
    hosts: &'static [&'static str],
    /// Oldest first.
    pub editions: &'static [Edition],
    /// Only a version that is known well enough to refuse a program on.
    pub rust_version: Option<RustVersion>,
    /// Where that is not known, a version that it has at least.
    pub least_rust_version: Option<RustVersion>,
    pub cfgs: &'static [&'static str],
    /// The environment variables that a solution finds when it runs.
    pub variables: &'static [(&'static str, &'static str)],
    pub source_limit_bytes: Option<usize>,
    /// A memory limit that is the same for every problem.
    pub memory_limit_mb: Option<u64>,
    /// Without it, the stack may be as large as the memory limit.
    pub stack_limit_mb: Option<u64>,
    pub is_windows: bool,
    pub forbids_threads: bool,
    pub crates: Crates,
}

/// The published crates that a judge has installed.
#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Crates {
    Unknown,
    /// Too many to list.
    Many,
    /// Each is a name, or a name and the start of its version, as in `rand 0.8`.
    Only(&'static [&'static str]),
}

impl Crates {
    /// Whether `package` is known to be none of them.
    pub fn lack(self, package: &Package) -> bool {
        let Crates::Only(crates) = self else { return false };
        let is_package = |entry: &&str| match entry.split_once(' ') {
            Some((name, version)) => {
                name == package.name && package.version.starts_with(&format!("{version}."))
            }
            None => *entry == package.name,
        };
        !crates.iter().any(is_package)
    }
}

/// The columns that a row leaves out.
const UNKNOWN: Judge = Judge {
    name: "",
    hosts: &[],
    editions: &[],
    rust_version: None,
    least_rust_version: None,
    cfgs: &[],
    variables: &[],
    source_limit_bytes: None,
    memory_limit_mb: None,
    stack_limit_mb: None,
    is_windows: false,
    forbids_threads: false,
    crates: Crates::Unknown,
};

/// Its problems can also be judged from a clone of its repository, with no address.
pub const LIBRARY_CHECKER: Judge = Judge {
    name: "Library Checker",
    hosts: &["judge.yosupo.jp", "old.yosupo.jp"],
    editions: &[E2024],
    rust_version: Some(RustVersion::minor(94)),
    source_limit_bytes: Some(1 << 20),
    memory_limit_mb: Some(1024),
    crates: Crates::Only(&[]),
    ..UNKNOWN
};

const JUDGES: &[Judge] = &[
    Judge {
        name: "AtCoder",
        hosts: &["atcoder.jp"],
        editions: &[E2024],
        rust_version: Some(RustVersion::minor(89)),
        cfgs: &["atcoder"],
        variables: &[("ATCODER", "1")],
        source_limit_bytes: Some(512 << 10),
        crates: Crates::Many,
        ..UNKNOWN
    },
    Judge { name: "Baekjoon", hosts: &["acmicpc.net"], editions: &[E2021, E2024], ..UNKNOWN },
    Judge {
        name: "Codeforces",
        hosts: &["codeforces.com", "codeforces.net", "codeforces.ml", "codeforc.es"],
        editions: &[E2021, E2024],
        rust_version: Some(RustVersion::minor(89)),
        cfgs: &["ONLINE_JUDGE"],
        source_limit_bytes: Some(64_000),
        stack_limit_mb: Some(256),
        is_windows: true,
        crates: Crates::Only(&[]),
        ..UNKNOWN
    },
    Judge {
        name: "CodinGame",
        hosts: &["codingame.com"],
        rust_version: Some(RustVersion::minor(90)),
        source_limit_bytes: Some(100_000),
        ..UNKNOWN
    },
    Judge {
        name: "CSES",
        hosts: &["cses.fi"],
        editions: &[E2018, E2021],
        least_rust_version: Some(RustVersion::minor(66)),
        ..UNKNOWN
    },
    Judge {
        name: "DMOJ",
        hosts: &["dmoj.ca"],
        editions: &[E2021],
        source_limit_bytes: Some(64 << 10),
        forbids_threads: true,
        crates: Crates::Only(&["dmoj", "libc", "rand 0.8", "rand_xoshiro"]),
        ..UNKNOWN
    },
    Judge {
        name: "Kattis",
        hosts: &["kattis.com"],
        editions: &[E2021],
        source_limit_bytes: Some(128 << 10),
        crates: Crates::Only(&[]),
        ..UNKNOWN
    },
    LIBRARY_CHECKER,
    Judge {
        name: "Luogu",
        hosts: &["luogu.com.cn"],
        editions: &[E2024],
        rust_version: Some(RustVersion::minor(88)),
        variables: &[("ONLINE_JUDGE", "luogu")],
        ..UNKNOWN
    },
    Judge {
        name: "QOJ",
        hosts: &["qoj.ac"],
        editions: &[E2021],
        rust_version: Some(RustVersion::minor(92)),
        ..UNKNOWN
    },
    Judge {
        name: "yukicoder",
        hosts: &["yukicoder.me"],
        crates: Crates::Only(&["num", "proconio"]),
        editions: &[E2024],
        rust_version: Some(RustVersion::minor(92)),
        ..UNKNOWN
    },
];

impl Judge {
    /// The judge that the `url` of `problem` belongs to.
    pub fn of(problem: Problem) -> Option<Judge> {
        let table = Table::judge(problem);
        let url = table.value("url")?.text().trim();
        if !url.is_empty() && !is_address(url) {
            let cause =
                "is no address, so it chooses no judge; copy the problem's from the browser";
            table.warn("url", cause);
        }
        Judge::at(url)
    }

    /// The judge that has a problem at `url`. The address is only text: nothing is contacted.
    pub fn at(url: &str) -> Option<Judge> {
        let url = url.trim().to_lowercase();
        let without_scheme = url.strip_prefix("https://").or(url.strip_prefix("http://"));
        let authority = without_scheme.unwrap_or(&url).split(['/', '?', '#']).next()?;
        let host = authority.rsplit('@').next()?.split(':').next()?;
        let is_at = |known: &&str| host == *known || host.ends_with(&format!(".{known}"));
        JUDGES.iter().find(|judge| judge.hosts.iter().any(is_at)).copied()
    }
}

/// Whether `url` has a scheme, or starts with a host such as `open.kattis.com`.
fn is_address(url: &str) -> bool {
    let host = url.split('/').next().unwrap_or_default();
    url.contains("://") || host.contains('.') && !host.contains(' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_judges_name_is_no_address() {
        assert!(["http://localhost/1", "open.kattis.com/hello"].into_iter().all(is_address));
        assert!(!["Codeforces", "cf/1950.A", "Div. 2 A"].into_iter().any(is_address));
    }

    #[test]
    fn only_the_host_chooses_the_judge() {
        for (url, name) in [
            ("https://atcoder.jp/contests/abc1/tasks/abc1_a", Some("AtCoder")),
            ("HTTP://M1.Codeforces.com:443?from=atcoder.jp", Some("Codeforces")),
            ("open.kattis.com/problems/hello", Some("Kattis")),
            ("https://codeforc.es/contest/1", Some("Codeforces")),
            ("https://old.yosupo.jp/problem/aplusb", Some("Library Checker")),
            ("https://notatcoder.jp/", None),
            ("https://atcoder.jp.example/atcoder.jp", None),
        ] {
            assert_eq!(Judge::at(url).map(|judge| judge.name), name, "{url}");
        }
    }

    /// The judge's row in the manual's table.
    fn row(judge: &Judge) -> String {
        let editions: Vec<String> = judge.editions.iter().map(Edition::to_string).collect();
        let mut others: Vec<String> =
            judge.cfgs.iter().map(|cfg| format!("`--cfg {cfg}`")).collect();
        others.extend(judge.variables.iter().map(|(name, value)| format!("`{name}={value}`")));
        others.extend(judge.memory_limit_mb.map(|mb| format!("{mb} MB of memory")));
        others.extend(judge.stack_limit_mb.map(|mb| format!("{mb} MB of stack")));
        others.extend(judge.is_windows.then(|| "Windows".into()));
        others.extend(judge.forbids_threads.then(|| "no threads".into()));
        let least = judge.least_rust_version.map(|version| format!("{version} or later"));
        let cells = [
            judge.name.into(),
            judge.hosts.join(", "),
            judge.rust_version.map(|version| version.to_string()).or(least).unwrap_or_default(),
            editions.join(", "),
            judge.source_limit_bytes.map(|bytes| bytes.to_string()).unwrap_or_default(),
            match judge.crates {
                Crates::Unknown => String::new(),
                Crates::Many => "many".into(),
                Crates::Only([]) => "none".into(),
                Crates::Only(crates) => crates.join(", "),
            },
            others.join(", "),
        ];
        format!("| {} |\n", cells.join(" | "))
    }

    #[test]
    fn the_manual_shows_the_same_table() {
        let rows: String = JUDGES.iter().map(row).collect();
        let manual = include_str!("../../../docs/judges.md");
        assert!(manual.contains(&format!("---|\n{rows}\n")), "{rows}");
    }
}
