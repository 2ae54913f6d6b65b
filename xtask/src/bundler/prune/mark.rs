//! Follows what needed code mentions, from the solution through the libraries.
//! If `f` is needed and says `a::g()`, then so are `g`, the module `a` and the
//! import that `a` came by.

use super::calls;
use super::facts::Fact;
use super::mentions::{self, Form, Mention};
use super::rules::Rules;
use super::units::Coverage::{self, Conditional, Expanded, Seen, Unseen};
use super::units::{Unit, UnitId, Units};
use crate::bundler::names::{Import, ImportId, ModuleId, Names, Target};
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::tree::{Node, NodeId, arguments_of};
use crate::graph::reachable;
use std::collections::{HashMap, HashSet};

/// The modules of std that have no trait with methods.
const WITHOUT_TRAITS: &str =
    "arch boxed cell collections env fs marker mem num option path rc result sync thread time vec";

/// The tokens of the units, imports and modules that can go.
pub fn unneeded(units: &Units, names: &Names) -> HashSet<NodeId> {
    let mut marker = Marker {
        rules: Rules::new(units, names),
        by_name: HashMap::new(),
        macro_arguments: HashSet::new(),
    };
    for (id, unit) in units.all.iter().enumerate().filter(|(_, unit)| unit.owner.is_none()) {
        marker.by_name.entry(unit.item.name()).or_default().push(id);
    }
    names.modules[0].body.scan(&mut |nodes, at| {
        if arguments_of(nodes, at).is_some() {
            nodes[at].visit(&mut |word| marker.macro_arguments.extend(word.name()));
        }
    });
    units.pinned.iter().for_each(|&(module, name)| marker.put_back(name, module));
    marker.follow_all();
    for call in calls::shorter_than_their_products(units, &marker.rules.facts) {
        marker.add(Fact::Needed(call));
    }
    marker.follow_all();

    let units = units.all.iter().enumerate().map(|(id, unit)| (Fact::Needed(id), unit.id));
    let imports = names.imports.iter().enumerate().map(|(id, it)| (Fact::Import(id), it.leaf.id));
    let modules = names.modules.iter().enumerate().map(|(id, it)| (Fact::Module(id), it.body.id));
    let all = units.chain(imports).chain(modules);
    let facts = &marker.rules.facts;
    let mut doomed =
        HashSet::from_iter(all.filter(|(fact, _)| !facts.holds(fact)).map(|(_, token)| token));
    // A call that stays makes its products itself.
    for (id, unit) in marker.rules.units.all.iter().enumerate() {
        if let Some(call) = unit.call
            && facts.holds(&Fact::Needed(id))
        {
            doomed.extend(NodeId::all_in(&call.products));
        }
    }
    doomed
}

struct Marker<'r, 'a> {
    rules: Rules<'r, 'a>,
    /// The units that are no members.
    by_name: HashMap<&'a str, Vec<UnitId>>,
    /// Every word that is handed to any macro.
    macro_arguments: HashSet<&'a str>,
}

impl Marker<'_, '_> {
    fn add(&mut self, fact: Fact) {
        self.rules.facts.add(fact);
    }

    fn follow_all(&mut self) {
        while let Some(fact) = self.rules.facts.next_fresh() {
            self.follow(fact);
        }
    }

    fn follow(&mut self, fact: Fact) {
        let Rules { units, names, .. } = self.rules;
        match fact {
            Fact::Needed(id) => {
                let unit = &units.all[id];
                self.add(Fact::Module(unit.module));
                self.word(unit.item.name(), 0);
                // A macro's rules mean nothing until it is called.
                if unit.item.kind != ItemKind::MacroRules {
                    self.read(unit, unit.own_nodes(), unit.module, unit.coverage);
                }
            }
            Fact::Named(id, coverage) => {
                let unit = &units.all[id];
                if coverage == Conditional && unit.coverage == Unseen {
                    self.read(unit, unit.own_nodes(), unit.module, coverage);
                } else if unit.item.kind != ItemKind::MacroRules && unit.call.is_none() {
                    self.read(unit, unit.signature(), unit.module, coverage);
                }
            }
            Fact::Called(id, site, coverage) => {
                self.read(&units.all[id], units.all[id].own_nodes(), site, coverage)
            }
            Fact::Module(module) => {
                self.add(Fact::Offers(module));
                if let Some(parent) = names.modules[module].parent {
                    self.add(Fact::Module(parent));
                }
            }
            Fact::Scope(module) => self.enter(module),
            Fact::Import(id) => self.follow_import(id),
            _ => {}
        }
    }

    /// Follows what the `nodes` of a unit mention when they take effect in `site`.
    fn read(&mut self, unit: &Unit, nodes: &[Node], site: ModuleId, mut coverage: Coverage) {
        let Rules { names, units, .. } = self.rules;
        // An impl's header calls nothing, whatever its `cfg`. Its members are units of their own.
        if unit.item.kind == ItemKind::Impl && coverage == Conditional {
            coverage = Unseen;
        }
        // With this `cfg` off, the name may mean another item. Keep both.
        let is_reference = unit.item.kind == ItemKind::MacroCall || unit.is_conditional;
        let own_name = if is_reference { None } else { unit.item.name_node() };
        let found =
            mentions::read(nodes, own_name, &|name| names.macros_named(name).next().is_some());
        let targets = |mention: &Mention, scope| names.trace(scope, &mention.path).targets;

        // On another platform, a conditional type may stand for one that the IR does not show.
        let is_unknown_type = |target| match target {
            Target::Item(token, ItemKind::Alias) => {
                units.named(token).is_some_and(|id| units.all[id].is_conditional)
            }
            _ => false,
        };
        if coverage == Seen
            && found.iter().flat_map(|mention| targets(mention, site)).any(is_unknown_type)
        {
            coverage = Unseen;
        }
        let globs = Vec::from_iter(found.iter().filter(|mention| mention.form == Form::Glob));
        let globbed = |&scope: &ModuleId| {
            globs.iter().flat_map(move |glob| targets(glob, scope)).filter_map(Target::module)
        };
        // One impl of a trait is no reason to keep another.
        let words = found
            .iter()
            .filter(|mention| mention.form != Form::Member)
            .flat_map(|mention| &mention.path);
        for word in words
            .filter(|word| coverage != Expanded && unit.header.trait_name.as_ref() != Some(word))
        {
            self.word(word, site);
        }
        for scope in reachable([site], globbed) {
            self.add(Fact::Scope(scope));
            for mention in &found {
                // A glob adds only the names that its module has.
                if scope == site
                    || mention.path.len() == 1
                    || !names.trace(scope, &mention.path[..1]).targets.is_empty()
                {
                    self.mention(mention, scope, coverage);
                }
            }
        }
    }

    fn mention(&mut self, Mention { form, path }: &Mention, scope: ModuleId, coverage: Coverage) {
        let names = self.rules.names;
        match form {
            Form::Macro | Form::Any | Form::Glob => {}
            _ if coverage == Expanded => return,
            Form::Member => return self.member(&path[0], scope, coverage),
            Form::Definition => return self.member(&path[0], scope, Unseen),
            Form::Loose => return self.loose(&path[0], scope, coverage),
            _ => {}
        }
        let mut trace = names.trace(scope, path);
        let is_macro = |target: &Target| matches!(target, Target::Item(_, ItemKind::MacroRules));
        if *form == Form::Macro && path.len() > 1 && trace.targets.is_empty() {
            trace.targets.extend(path.last().into_iter().flat_map(|name| names.macros_named(name)));
        }
        // A module that no path leads to, or that a macro makes, may hold anything.
        let head = &path[0];
        let is_lost = trace.len == 1
            && trace.targets.is_empty()
            && head.starts_with(char::is_lowercase)
            && !is_primitive(head);
        for name in &path[trace.len..] {
            if is_lost {
                self.loose(name, scope, coverage)
            } else {
                self.member(name, scope, coverage)
            }
        }
        let is_conditional = trace.imports.iter().any(|&import| self.rules.is_conditional(import));
        let coverage = if is_conditional && coverage != Expanded { Conditional } else { coverage };
        trace.modules.iter().for_each(|&module| self.add(Fact::Module(module)));
        trace.imports.iter().for_each(|&import| self.rules.keep_import(import));
        for target in trace.targets {
            match (target, form) {
                (Target::Module(module), Form::Open) => self.open(module, scope, coverage),
                (Target::Module(module), Form::Any | Form::Glob) => self.add(Fact::Module(module)),
                (_, Form::Word) if is_macro(&target) => {}
                (_, Form::Macro) if !is_macro(&target) => {}
                _ => self.need(target, scope, coverage),
            }
        }
    }

    fn need(&mut self, target: Target, scope: ModuleId, coverage: Coverage) {
        let Target::Item(token, kind) = target else { return };
        let Some(unit) = self.rules.units.named(token) else { return };
        if coverage == Expanded && kind != ItemKind::MacroRules {
            return;
        }
        self.add(Fact::Needed(unit));
        if kind == ItemKind::MacroRules {
            self.add(Fact::Called(unit, scope, coverage));
        } else {
            for level in [Unseen, Conditional].into_iter().filter(|&level| level <= coverage) {
                self.add(Fact::Named(unit, level));
            }
        }
    }

    fn word(&mut self, word: &str, scope: ModuleId) {
        for &krate in self.rules.units.crates.visible_from(scope) {
            self.add(Fact::Word(word.into(), krate));
        }
    }

    fn member(&mut self, name: &str, scope: ModuleId, coverage: Coverage) {
        self.add(Fact::MemberIn(name.into(), scope));
        for level in [Seen, Unseen, Conditional].into_iter().filter(|&level| level <= coverage) {
            for &krate in self.rules.units.crates.visible_from(scope) {
                self.add(Fact::Member(name.into(), level, krate));
            }
        }
    }

    /// Needs everything of that name, in any module.
    fn loose(&mut self, name: &str, scope: ModuleId, coverage: Coverage) {
        self.member(name, scope, coverage);
        for id in self.by_name.get(name).cloned().unwrap_or_default() {
            let unit = &self.rules.units.all[id];
            if unit.item.kind != ItemKind::MacroCall {
                self.need(Target::Item(unit.id, unit.item.kind), scope, coverage);
            }
        }
    }

    /// Keeps all that `name` could mean in the crates that code in `scope` can see.
    fn put_back(&mut self, name: &str, scope: ModuleId) {
        let Rules { units, names, .. } = self.rules;
        let is_visible =
            |module| units.crates.visible_from(scope).contains(&units.crates.root_of(module));
        self.word(name, scope);
        self.member(name, scope, Unseen);
        for (id, unit) in units.all.iter().enumerate().filter(|(_, unit)| is_visible(unit.module)) {
            let is_pinned = |word: &&String| units.pinned.contains(&(scope, word));
            if unit.owner.is_none() && unit.item.name() == name {
                self.add(Fact::Needed(id));
                self.add(Fact::Named(id, Unseen));
            } else if unit.header.trait_name.is_some()
                && unit.header.words.iter().any(|word| word == name)
                && unit.header.words.iter().filter(is_pinned).count() > 1
            {
                let base = self.rules.base_of(&unit.header);
                self.rules.facts.rule(Fact::Needed(id), base);
            }
        }
        for (id, import) in names.imports.iter().enumerate() {
            if import.leaf.binding.as_deref() == Some(name) && is_visible(import.module) {
                self.rules.keep_import(id);
            }
        }
        for (id, module) in names.modules.iter().enumerate() {
            if module.name == name && is_visible(id) {
                self.add(Fact::Module(id));
            }
        }
    }

    /// Needs all that a macro could pick from `module` with `module::$name`.
    fn open(&mut self, module: ModuleId, scope: ModuleId, coverage: Coverage) {
        let names = self.rules.names;
        for name in Vec::from_iter(self.macro_arguments.iter().copied()) {
            let trace = names.trace(module, &["self".into(), name.into()]);
            trace.imports.iter().for_each(|&import| self.rules.keep_import(import));
            for target in trace.targets {
                target.module().into_iter().for_each(|inner| self.add(Fact::Module(inner)));
                self.need(target, scope, coverage);
            }
        }
        self.add(Fact::Module(module));
    }

    /// A trait is used without being named, by calling a method where it is in scope.
    fn enter(&mut self, module: ModuleId) {
        let Rules { units, names, .. } = self.rules;
        let (mut targets, imports) = names.scope(module);
        for id in imports.into_iter().filter(|&id| may_be_trait(&names.imports[id])) {
            self.rules.keep_import(id);
            targets.extend(&names.imports[id].entry.targets);
        }
        for target in targets {
            let Target::Item(token, ItemKind::Trait) = target else { continue };
            let Some(id) = self.rules.units.named(token) else { continue };
            for Unit { item, .. } in units.members(id) {
                let mut conditions = vec![Fact::Implemented(id)];
                // What a macro adds to the trait could have any name.
                if item.kind != ItemKind::MacroCall {
                    conditions.push(Fact::MemberIn(item.name().into(), module));
                }
                if item.kind == ItemKind::Function && !self.rules.running_traits.contains(&id) {
                    conditions.push(Fact::Member(
                        item.name().into(),
                        Unseen,
                        units.crates.root_of(units.all[id].module),
                    ));
                }
                self.rules.facts.rule(Fact::Needed(id), conditions);
            }
        }
    }

    /// Keeps what an import's path goes through.
    fn follow_import(&mut self, id: ImportId) {
        let names = self.rules.names;
        let (import, trace) = (&names.imports[id], names.trace_import(id));
        for &module in trace.modules.iter().chain([&import.module]) {
            self.add(Fact::Module(module));
        }
        trace.imports.iter().for_each(|&inner| self.rules.keep_import(inner));
        // It has to resolve under every `cfg`, so all of its meanings stay.
        for &target in &trace.targets {
            match target {
                Target::Module(module)
                    if import.leaf.binding.is_none()
                        || trace.targets.iter().all(|target| target.is_type()) =>
                {
                    self.add(Fact::Module(module));
                }
                Target::Item(token, _) => {
                    let Some(id) = self.rules.units.named(token) else { continue };
                    if self.rules.units.all[id].is_conditional
                        || trace.imports.iter().any(|&import| self.rules.is_conditional(import))
                    {
                        self.add(Fact::Needed(id));
                    }
                }
                _ => {}
            }
        }
    }
}

fn may_be_trait(Import { leaf, entry, .. }: &Import) -> bool {
    let name = leaf.path.last().map_or("", String::as_str);
    let is_plain =
        leaf.path.len() > 2 && WITHOUT_TRAITS.split(' ').any(|module| module == leaf.path[1]);
    let is_camel_case = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    match entry.targets[..] {
        [] => is_camel_case,
        _ => entry.targets.iter().any(|target| match target {
            Target::Foreign => is_camel_case && !is_plain,
            target => matches!(target, Target::Item(_, ItemKind::Trait)),
        }),
    }
}

fn is_primitive(name: &str) -> bool {
    let is_number = name
        .strip_prefix(['i', 'u', 'f'])
        .is_some_and(|rest| rest == "size" || rest.parse::<u8>().is_ok());
    is_number || ["bool", "char", "str"].contains(&name)
}
