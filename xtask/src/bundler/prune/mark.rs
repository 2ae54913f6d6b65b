//! Follows what needed code mentions, from the solution through the libraries.
//! If `f` is needed and says `a::g()`, then so are `g`, the module `a` and the
//! import that `a` came by.

use super::Hints;
use super::facts::{Fact, Facts, Sight};
use super::mentions::{self, Form, Mention};
use super::rules::Rules;
use super::units::{Unit, UnitId, Units};
use crate::bundler::model::names::{Import, ImportId, ModuleId, Names, Target};
use crate::bundler::syntax::items::ItemKind;
use crate::bundler::syntax::tree::{Node, NodeId, arguments_of};
use std::collections::{HashMap, HashSet};

/// The modules of std that have no trait with methods.
const WITHOUT_TRAITS: &[&str] = &[
    "arch",
    "boxed",
    "cell",
    "collections",
    "env",
    "fs",
    "marker",
    "mem",
    "num",
    "option",
    "path",
    "rc",
    "result",
    "sync",
    "thread",
    "time",
    "vec",
];

/// The tokens of the units, imports and modules that can go.
pub fn unneeded(units: &Units, names: &Names, hints: &Hints) -> HashSet<NodeId> {
    let mut marker = Marker {
        rules: Rules { units, names, hints, facts: Facts::default() },
        by_name: HashMap::new(),
        macro_arguments: HashSet::new(),
    };
    for (id, unit) in units.all.iter().enumerate().filter(|(_, unit)| unit.owner.is_none()) {
        marker.by_name.entry(unit.item.name()).or_default().push(id);
    }
    names.modules[0].body.visit(&mut |Node { inner: nodes, .. }| {
        for at in (0..nodes.len()).filter(|&at| arguments_of(nodes, at).is_some()) {
            nodes[at].visit(&mut |word| marker.macro_arguments.extend(word.name()));
        }
    });
    marker.rules.add_all();
    while let Some(fact) = marker.rules.facts.next_fresh() {
        marker.follow(fact);
    }

    let units = units.all.iter().enumerate().map(|(id, unit)| (Fact::Needed(id), unit.id));
    let imports = names.imports.iter().enumerate().map(|(id, it)| (Fact::Import(id), it.leaf.id));
    let modules = names.modules.iter().enumerate().map(|(id, it)| (Fact::Module(id), it.body.id));
    let all = units.chain(imports).chain(modules);
    all.filter(|(fact, _)| !marker.rules.facts.holds(fact)).map(|(_, token)| token).collect()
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

    fn follow(&mut self, fact: Fact) {
        let Rules { units, names, .. } = self.rules;
        match fact {
            Fact::Needed(id) => {
                let unit = &units.all[id];
                self.add(Fact::Module(unit.module));
                // A macro's rules mean nothing until it is called.
                if unit.item.kind != ItemKind::MacroRules {
                    self.read(unit, unit.own_nodes(), unit.module, self.sight_of(unit));
                }
            }
            Fact::Doubted(id) if units.all[id].item.kind != ItemKind::MacroRules => {
                let unit = &units.all[id];
                self.read(unit, unit.signature(), unit.module, Sight::Conditional);
            }
            Fact::Called(id, site, sight) => {
                self.read(&units.all[id], units.all[id].own_nodes(), site, sight)
            }
            Fact::Module(module) => {
                self.add(Fact::Offers(module));
                names.modules[module].parent.into_iter().for_each(|it| self.add(Fact::Module(it)));
            }
            Fact::Scope(module) => self.enter(module),
            Fact::Import(id) => self.follow_import(id),
            _ => {}
        }
    }

    fn sight_of(&self, unit: &Unit) -> Sight {
        let Rules { units, hints, .. } = self.rules;
        let owner = unit.owner.map_or(unit, |owner| &units.all[owner]);
        // Rustc does not report the impls of a dead type or trait, those of a dead
        // member, what macros make, or a name that starts with `_`.
        let header = &owner.header;
        let mut named =
            header.own_trait.iter().chain(&header.subject).chain(&header.parameters).flatten();
        let traits = header.own_trait.iter().flatten().filter_map(|&it| self.rules.unit_named(it));
        let mut declarations = traits.flat_map(|it| &units.all[units.all[it].members.clone()]);
        let may_be_dead = |it: &Unit| {
            hints.dead.contains(&it.id) || it.maker.is_some() || it.item.name().starts_with('_')
        };
        let mut has_dead_part = false;
        unit.own_nodes()
            .iter()
            .for_each(|it| it.visit(&mut |node| has_dead_part |= hints.dead.contains(&node.id)));
        if unit.is_conditional {
            Sight::Conditional
        } else if has_dead_part
            || may_be_dead(unit)
            || may_be_dead(owner)
            || unit.item.kind == ItemKind::MacroCall
            || named
                .any(|&id| self.rules.unit_named(id).is_some_and(|it| may_be_dead(&units.all[it])))
            || declarations.any(|it| it.item.name() == unit.item.name() && may_be_dead(it))
        {
            Sight::Overlooked
        } else {
            Sight::Seen
        }
    }

    /// Follows what the `nodes` of a unit mention when they take effect in `site`.
    fn read(&mut self, unit: &Unit, nodes: &[Node], site: ModuleId, sight: Sight) {
        let names = self.rules.names;
        // Where a conditional item is absent, another of its name may step in.
        let own_name = unit
            .item
            .name_node()
            .filter(|_| unit.item.kind != ItemKind::MacroCall && !unit.is_conditional);
        let found =
            mentions::read(nodes, own_name, &|name| names.macros_named(name).next().is_some());
        let globs = found.iter().filter(|mention| mention.form == Form::Glob);
        let globbed =
            globs.flat_map(|it| names.trace(site, &it.path).targets).filter_map(Target::module);
        for scope in Vec::from_iter(globbed.chain([site])) {
            self.add(Fact::Scope(scope));
            found.iter().for_each(|mention| self.mention(mention, scope, sight));
        }
    }

    fn mention(&mut self, Mention { form, path }: &Mention, scope: ModuleId, sight: Sight) {
        let names = self.rules.names;
        match form {
            Form::Member => return self.member(&path[0], scope, sight),
            Form::Loose => return self.loose(&path[0], scope, sight),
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
            if is_lost { self.loose(name, scope, sight) } else { self.member(name, scope, sight) }
        }
        let is_conditional = trace.imports.iter().any(|&it| self.rules.is_conditional(it));
        let sight = if is_conditional { Sight::Conditional } else { sight };
        trace.modules.iter().for_each(|&module| self.add(Fact::Module(module)));
        trace.imports.iter().for_each(|&import| self.rules.keep_import(import));
        for target in trace.targets {
            match (target, form) {
                (Target::Module(module), Form::Open) => self.open(module, scope, sight),
                (Target::Module(module), Form::Any | Form::Glob) => self.add(Fact::Module(module)),
                (_, Form::Word) if is_macro(&target) => {}
                (_, Form::Macro) if !is_macro(&target) => {}
                _ => self.need(target, scope, sight),
            }
        }
    }

    fn need(&mut self, target: Target, scope: ModuleId, sight: Sight) {
        let Target::Item(token, kind) = target else { return };
        let Some(unit) = self.rules.unit_named(token) else { return };
        self.add(Fact::Needed(unit));
        if kind == ItemKind::MacroRules {
            self.add(Fact::Called(unit, scope, sight));
        } else if sight == Sight::Conditional {
            self.add(Fact::Doubted(unit));
        }
    }

    fn member(&mut self, name: &str, scope: ModuleId, sight: Sight) {
        self.add(Fact::Member(name.into()));
        self.add(Fact::MemberIn(name.into(), scope));
        if sight > Sight::Seen {
            self.add(Fact::UnseenMember(name.into()));
        }
        if sight == Sight::Conditional {
            self.add(Fact::ConditionalMember(name.into()));
        }
    }

    /// Needs everything of that name, in any module.
    fn loose(&mut self, name: &str, scope: ModuleId, sight: Sight) {
        self.member(name, scope, sight);
        for id in self.by_name.get(name).cloned().unwrap_or_default() {
            let unit = &self.rules.units.all[id];
            if unit.item.kind != ItemKind::MacroCall {
                self.need(Target::Item(unit.id, unit.item.kind), scope, sight);
            }
        }
    }

    /// Needs all that a macro could pick from `module` with `module::$name`.
    fn open(&mut self, module: ModuleId, scope: ModuleId, sight: Sight) {
        let names = self.rules.names;
        for name in Vec::from_iter(self.macro_arguments.iter().copied()) {
            let trace = names.trace(module, &["self".into(), name.into()]);
            trace.imports.iter().for_each(|&import| self.rules.keep_import(import));
            for target in trace.targets {
                target.module().into_iter().for_each(|inner| self.add(Fact::Module(inner)));
                self.need(target, scope, sight);
            }
        }
        self.add(Fact::Module(module));
    }

    /// A trait is used without being named, by calling a method where it is in scope.
    fn enter(&mut self, module: ModuleId) {
        let Rules { units, names, .. } = self.rules;
        let (mut targets, imports) = names.scope(module);
        for id in imports.into_iter().filter(|&it| may_be_trait(&names.imports[it])) {
            self.rules.keep_import(id);
            targets.extend(&names.imports[id].entry.targets);
        }
        for target in targets {
            let Target::Item(token, ItemKind::Trait) = target else { continue };
            let Some(id) = self.rules.unit_named(token) else { continue };
            for Unit { item, .. } in &units.all[units.all[id].members.clone()] {
                // What a macro adds to the trait could have any name.
                let called = (item.kind != ItemKind::MacroCall)
                    .then(|| Fact::MemberIn(item.name().into(), module));
                self.rules.facts.rule(Fact::Wanted(id), called);
            }
        }
    }

    /// Keeps what an import's path goes through.
    fn follow_import(&mut self, id: ImportId) {
        let names = self.rules.names;
        let (import, trace) = (&names.imports[id], names.trace_import(id));
        trace
            .modules
            .iter()
            .chain([&import.module])
            .for_each(|&module| self.add(Fact::Module(module)));
        trace.imports.iter().for_each(|&inner| self.rules.keep_import(inner));
        // It has to resolve under every `cfg`, so all of its meanings stay.
        for &target in &trace.targets {
            match target {
                Target::Module(module)
                    if import.leaf.binding.is_none()
                        || trace.targets.iter().all(|it| it.is_type()) =>
                {
                    self.add(Fact::Module(module));
                }
                Target::Item(token, _) => {
                    let is_conditional = |unit: &UnitId| {
                        self.rules.units.all[*unit].is_conditional
                            || trace.imports.iter().any(|&it| self.rules.is_conditional(it))
                    };
                    self.rules
                        .unit_named(token)
                        .filter(is_conditional)
                        .into_iter()
                        .for_each(|it| self.add(Fact::Needed(it)));
                }
                _ => {}
            }
        }
    }
}

fn may_be_trait(Import { leaf, entry, .. }: &Import) -> bool {
    let name = leaf.path.last().map_or("", String::as_str);
    let is_plain = leaf.path.len() > 2 && WITHOUT_TRAITS.contains(&&*leaf.path[1]);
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
