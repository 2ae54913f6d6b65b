//! Reads the code that stays in a bundle, and keeps what that code needs. A *unit* is an item or a
//! member of an impl, and its [`Coverage`] says how much of it the later check can see.
//!
//! A path in it keeps what it leads to. A member's name, as in `x.len()`, is only noted, and the
//! rules decide what that keeps.

use crate::bundler::names::{ModuleId, Names, Target};
use crate::bundler::prune::marks::{Marks, Reason};
use crate::bundler::prune::mentions::{self, Form, Mention};
use crate::bundler::prune::rule::Rule;
use crate::bundler::prune::rules;
use crate::bundler::prune::units::Coverage::{self, Checked, OtherPlatform, Unchecked};
use crate::bundler::prune::units::{Unit, UnitId, Units};
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::shapes::arguments_of;
use crate::graph::reachable;
use std::collections::{BTreeSet, HashMap, HashSet};

/// Some code to read. A unit is read again if less checked code comes to depend on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Reading {
    unit: UnitId,
    part: Part,
    /// The module in which its names count. For a macro's rules, that is where it is called.
    scope: ModuleId,
    coverage: Coverage,
}

/// How much of a unit is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Whole,
    Signature,
    /// The products of a macro call are units of their own, so the call needs only its macros.
    MacrosOnly,
}

/// Keeps units, and reads their code.
pub struct Reader<'m, 'a> {
    pub marks: Marks<'m, 'a>,
    /// The units that are no members, for a path that we cannot follow.
    items_by_name: HashMap<&'a str, Vec<UnitId>>,
    /// The names of the members of all traits, and of their impls.
    trait_members: HashSet<&'a str>,
    /// Every word that is handed to any macro.
    macro_arguments: BTreeSet<&'a str>,
    /// All code that has been due for reading, and the part of it that is still unread.
    readings: HashSet<Reading>,
    unread: Vec<Reading>,
}

impl<'m, 'a> Reader<'m, 'a> {
    /// A reader that has kept nothing yet.
    pub fn new(units: &'m Units<'a>, names: &'m Names<'a>) -> Self {
        let mut items_by_name: HashMap<&str, Vec<UnitId>> = HashMap::new();
        let mut trait_members = HashSet::new();
        for (id, unit) in UnitId::enumerate(&units.all) {
            if unit.owner.is_none() && unit.item.kind != ItemKind::MacroCall {
                items_by_name.entry(unit.item.name()).or_default().push(id);
            }
            if unit.item.kind == ItemKind::Trait || unit.header.trait_name.is_some() {
                trait_members
                    .extend(unit.members.iter().map(|&member| units.all[member].item.name()));
            }
        }
        let mut macro_arguments = BTreeSet::new();
        names.modules[ModuleId::ROOT].body.scan(&mut |nodes, at| {
            if arguments_of(nodes, at).is_some() {
                nodes[at].visit(&mut |word| macro_arguments.extend(word.name()));
            }
        });
        let marks = Marks::empty(units, names);
        Reader {
            marks,
            items_by_name,
            trait_members,
            macro_arguments,
            readings: HashSet::new(),
            unread: Vec::new(),
        }
    }

    /// A number that grows whenever anything is marked.
    pub fn progress(&self) -> usize {
        let kept = self.marks.reasons.iter().flatten().count();
        let users: usize = self.marks.worst_users.iter().map(|&coverage| coverage as usize).sum();
        kept + users + self.readings.len() + self.marks.imports.progress()
    }

    /// Keeps a unit, with what it cannot stand without, and puts its code up for reading.
    pub fn keep(&mut self, id: UnitId, rule: Rule, cause: Option<UnitId>) {
        if self.marks.is_kept(id) {
            return;
        }
        self.marks.reasons[id] = Some(Reason { rule, cause });
        let unit = &self.marks.units.all[id];
        self.marks.imports.keep_module(unit.module);
        self.marks.note_word(unit.item.name(), ModuleId::ROOT);

        // A macro's rules mean nothing until it is called.
        if unit.item.kind != ItemKind::MacroRules {
            let part = if unit.expansion.is_some() { Part::MacrosOnly } else { Part::Whole };
            self.queue(Reading { unit: id, part, scope: unit.module, coverage: unit.coverage });
        }
        for &module in unit.expansion.iter().flat_map(|expansion| &expansion.modules) {
            self.marks.imports.keep_module(module);
        }
        if let Some(owner) = unit.owner {
            self.keep(owner, Rule::Owner, Some(id));
            let header = &self.marks.units.all[owner].header;
            let declarations: Vec<UnitId> =
                rules::declarations_of(&self.marks, unit, header).collect();
            for declared in declarations {
                self.keep(declared, Rule::Required, Some(id));
            }
        }
    }

    /// Notes that code of this `coverage` names a unit. That code may hand it other types than
    /// the IR shows, so the unit's signature is no better checked than that code.
    pub fn note_user(&mut self, id: UnitId, coverage: Coverage) {
        let unit = &self.marks.units.all[id];
        if coverage <= self.marks.worst_users[id] {
            return;
        }
        self.marks.worst_users[id] = coverage;
        if unit.item.kind != ItemKind::MacroRules && unit.expansion.is_none() {
            // A function that never runs here may run on that other platform.
            let may_run = coverage == OtherPlatform && unit.coverage == Unchecked;
            let part = if may_run { Part::Whole } else { Part::Signature };
            self.queue(Reading { unit: id, part, scope: unit.module, coverage });
        }
    }

    /// Answers an error of rustc's about `name`: keeps all that it could mean in the crates that
    /// code in `scope` can see.
    pub fn restore(&mut self, name: &str, scope: ModuleId) {
        self.marks.note_word(name, scope);
        self.note_member(name, scope, Unchecked, None);
        for (id, unit) in UnitId::enumerate(&self.marks.units.all) {
            if unit.owner.is_none()
                && unit.item.name() == name
                && self.marks.units.crates.can_see(scope, unit.module)
            {
                self.keep(id, Rule::Restored, None);
                self.note_user(id, Unchecked);
            }
        }
        self.marks.imports.restore(name, scope);
    }

    /// Puts some code up for reading, unless it has been already.
    fn queue(&mut self, reading: Reading) {
        if self.readings.insert(reading) {
            self.unread.push(reading);
        }
    }

    /// Reads until no code is left that is due.
    pub fn read_all(&mut self) {
        while let Some(reading) = self.unread.pop() {
            self.read(reading);
        }
    }

    /// Follows all that some code mentions.
    fn read(&mut self, mut reading: Reading) {
        let names = self.marks.names;
        let unit = &self.marks.units.all[reading.unit];
        let nodes =
            if reading.part == Part::Signature { unit.signature() } else { unit.own_nodes() };
        // With its `cfg` off, its own name may mean another item. So that name counts, and keeps
        // both.
        let own_name_counts = unit.item.kind == ItemKind::MacroCall || unit.is_conditional;
        let ignored = unit.item.name_node().filter(|_| !own_name_counts);
        let found =
            mentions::read(nodes, ignored, &|name| names.macros_named(name).next().is_some());
        reading.coverage = self.coverage_for(reading, &found);

        if reading.part != Part::MacrosOnly {
            self.note_words_of(&found, unit, reading.scope);
        }

        for scope in self.scopes_of(&found, reading.scope) {
            self.marks.imports.enter(scope);
            for mention in &found {
                // In a module that a glob leads to, only a path that starts there counts.
                let path = &mention.path;
                let counts = scope == reading.scope
                    || path.len() == 1
                    || !names.resolve(scope, &path[..1]).targets.is_empty();
                if counts {
                    self.follow(mention, Reading { scope, ..reading });
                }
            }
        }
    }

    /// Notes each word in the paths among the `mentions` of `unit`.
    fn note_words_of(&mut self, mentions: &BTreeSet<Mention>, unit: &Unit, scope: ModuleId) {
        let paths = mentions.iter().filter(|mention| mention.form != Form::Member);
        for word in paths.flat_map(|mention| &mention.path) {
            // One impl of a trait is no reason to keep another.
            if unit.header.trait_name.as_ref() != Some(word) {
                self.marks.note_word(word, scope);
            }
        }
    }

    /// The modules in which some code's names count: its `own`, and those that a `use module::*`
    /// among its `mentions` leads to.
    fn scopes_of(&self, mentions: &BTreeSet<Mention>, own: ModuleId) -> BTreeSet<ModuleId> {
        let globs = || mentions.iter().filter(|mention| mention.form == Form::Glob);
        reachable([own], |&scope| {
            let targets =
                globs().flat_map(move |glob| self.marks.names.resolve(scope, &glob.path).targets);
            targets.filter_map(Target::module)
        })
    }

    /// The coverage that counts for a `reading` which has these `mentions`.
    fn coverage_for(&self, reading: Reading, mentions: &BTreeSet<Mention>) -> Coverage {
        let is_conditional_alias = |target: Target| match target {
            Target::Item(token, ItemKind::Alias) => self
                .marks
                .units
                .named(token)
                .is_some_and(|id| self.marks.units.all[id].is_conditional),
            _ => false,
        };
        let targets = mentions
            .iter()
            .flat_map(|mention| self.marks.names.resolve(reading.scope, &mention.path).targets);
        match reading.coverage {
            // An impl's header calls nothing, whatever its `cfg`. Its members are units of their
            // own.
            OtherPlatform if self.marks.units.all[reading.unit].item.kind == ItemKind::Impl => {
                Unchecked
            }
            // On another platform, such an alias stands for a type that the IR does not show.
            Checked if targets.into_iter().any(is_conditional_alias) => Unchecked,
            coverage => coverage,
        }
    }

    /// Keeps or notes what one `mention` can mean.
    fn follow(&mut self, mention: &Mention, reading: Reading) {
        let Reading { unit, scope, coverage, .. } = reading;
        let name = &mention.path[0];
        match mention.form {
            Form::Macro | Form::Any | Form::Glob => self.follow_path(mention, reading),
            _ if reading.part == Part::MacrosOnly => {}
            Form::Word | Form::ModuleOfVariable => self.follow_path(mention, reading),
            Form::Member => self.note_member(name, scope, coverage, Some(unit)),
            Form::Definition => self.note_member(name, scope, Unchecked, Some(unit)),
            Form::InAnyModule => self.follow_everywhere(name, reading),
        }
    }

    /// Keeps what a path leads to and goes through.
    fn follow_path(&mut self, Mention { form, path }: &Mention, mut reading: Reading) {
        let mut found = self.marks.names.resolve(reading.scope, path);
        if *form == Form::Macro && path.len() > 1 && found.targets.is_empty() {
            found.targets.extend(self.marks.names.macros_named(&path[path.len() - 1]));
        }

        // A module that no path leads to, or that a macro makes, may hold anything.
        let is_lost = found.len == 1 && found.targets.is_empty() && may_be_module(&path[0]);
        // The `new` of `Vec::new` can be ours only through a trait. If a local alias makes that
        // wrong, the check will tell, so code for another platform cannot rely on it.
        let is_foreign = path[0] != "Self"
            && found.targets.iter().all(|&target| target == Target::Foreign)
            && reading.coverage == Unchecked;
        for name in &path[found.len..] {
            if is_lost {
                self.follow_everywhere(name, reading);
            } else if !is_foreign || self.trait_members.contains(name.as_str()) {
                self.note_member(name, reading.scope, reading.coverage, Some(reading.unit));
            }
        }

        if found.imports.iter().any(|&import| self.marks.imports.is_conditional(import)) {
            reading.coverage = OtherPlatform;
        }
        self.marks.imports.keep_route(&found);
        for target in found.targets {
            match (target, form) {
                (Target::Module(module), Form::ModuleOfVariable) => {
                    self.follow_variable(module, reading)
                }
                (Target::Module(module), Form::Any | Form::Glob) => {
                    self.marks.imports.keep_module(module)
                }
                (_, Form::Word) if target.is_macro() => {}
                (_, Form::Macro) if !target.is_macro() => {}
                _ => self.keep_named(target, reading),
            }
        }
    }

    /// Keeps everything of this `name`, in any module.
    fn follow_everywhere(&mut self, name: &str, reading: Reading) {
        self.note_member(name, reading.scope, reading.coverage, Some(reading.unit));
        for id in self.items_by_name.get(name).cloned().unwrap_or_default() {
            let unit = &self.marks.units.all[id];
            self.keep_named(Target::Item(unit.token, unit.item.kind), reading);
        }
    }

    /// Keeps all that a macro could pick from `module` with `module::$name`.
    fn follow_variable(&mut self, module: ModuleId, reading: Reading) {
        self.marks.imports.keep_module(module);
        for name in self.macro_arguments.clone() {
            let found = self.marks.names.resolve(module, &["self".into(), name.into()]);
            self.marks.imports.keep_route(&found);
            for target in found.targets {
                match target {
                    Target::Module(inner) => self.marks.imports.keep_module(inner),
                    _ => self.keep_named(target, reading),
                }
            }
        }
    }

    /// Applies [`Rule::Named`] to what a path in the `reading` leads to.
    fn keep_named(&mut self, target: Target, reading: Reading) {
        let Target::Item(token, _) = target else { return };
        let Some(id) = self.marks.units.named(token) else { return };
        if target.is_macro() {
            self.keep(id, Rule::Named, Some(reading.unit));
            let part =
                if reading.part == Part::MacrosOnly { Part::MacrosOnly } else { Part::Whole };
            self.queue(Reading { unit: id, part, ..reading });
        } else if reading.part != Part::MacrosOnly {
            self.keep(id, Rule::Named, Some(reading.unit));
            self.note_user(id, reading.coverage);
        }
    }

    /// Notes a use of the member `name` in `scope`, and applies [`Rule::TraitInScope`].
    fn note_member(
        &mut self,
        name: &str,
        scope: ModuleId,
        coverage: Coverage,
        user: Option<UnitId>,
    ) {
        let units = self.marks.units;
        self.marks.note_member_use(name, scope, coverage);

        // What a macro adds to a trait could have any name.
        let may_be_meant = |member: &Unit| {
            let has_name = member.item.name() == name
                || member.item.kind == ItemKind::MacroCall && member.expansion.is_none();
            has_name && coverage >= rules::coverage_that_keeps(member)
        };
        let mut traits = self.marks.imports.enter(scope).to_vec();
        traits.retain(|&id| {
            !self.marks.is_kept(id) && units.members(&units.all[id]).any(may_be_meant)
        });
        for id in traits {
            self.keep(id, Rule::TraitInScope, user);
        }
    }
}

/// Whether a path that starts with this word may start at a module, unlike `Vec` or `u8`.
fn may_be_module(word: &str) -> bool {
    let width = word.strip_prefix(['i', 'u', 'f']);
    let is_number = width.is_some_and(|width| width == "size" || width.parse::<u8>().is_ok());
    word.starts_with(char::is_lowercase) && !is_number && !["bool", "char", "str"].contains(&word)
}
