//! Splits a program into the units that can go one by one, and says what keeps each.

use super::cut::id_of;
use super::expansions::Made;
use super::impls::{Header, Impls};
use super::mentions::{Form, Mention, Reader};
use crate::bundler::model::names::{ModuleId, Names};
use crate::bundler::syntax::imports::leaves;
use crate::bundler::syntax::items::{Item, ItemKind, items};
use crate::bundler::syntax::tree::{Node, NodeId, list};
use std::collections::HashSet;

/// Attributes that make an item matter though nothing names it.
const LINKED: [&str; 6] =
    ["no_mangle", "export_name", "link_section", "used", "global_allocator", "unsafe"];

/// An item, or a member of an impl or a trait.
pub struct Unit<'a> {
    pub id: NodeId,
    pub module: ModuleId,
    pub keeper: Keeper<'a>,
    /// The impl or trait that it is a member of, as an index into the units.
    pub owner: Option<usize>,
    /// What its users can see of it: all but a function's body.
    pub signature: Vec<Mention<'a>>,
    pub body: Vec<Mention<'a>>,
    /// Some of it depends on a `cfg`, so rustc may not have seen it.
    pub is_conditional: bool,
}

/// What keeps a unit, once its owner is kept.
#[derive(PartialEq)]
pub enum Keeper<'a> {
    Always,
    /// A mention of any of these.
    Names(Vec<(&'a str, Form)>),
    /// Any of the items that a macro call makes.
    Products(Vec<NodeId>),
    /// All the types and traits in an impl's header.
    Header(Vec<NodeId>),
    /// As `Header`, but an inherent impl is worth keeping only for a member.
    Members(Vec<NodeId>),
    /// The member of a trait that it implements.
    Declaration(NodeId),
}

#[derive(Default)]
pub struct Graph<'a> {
    pub units: Vec<Unit<'a>>,
    pub is_library: Vec<bool>,
    /// Imports under a `cfg`.
    pub conditional_imports: HashSet<NodeId>,
    /// Members of the libraries' traits that the solution implements.
    pub implemented: HashSet<NodeId>,
}

pub fn collect<'a>(names: &Names<'a>, library: ModuleId, made: Made) -> Graph<'a> {
    let modules = Vec::from_iter(names.modules.iter().map(|module| items(&module.body.inner)));
    let all = || modules.iter().flatten();
    let own_macros =
        all().filter(|item| item.kind == ItemKind::MacroRules).map(Item::name).collect();
    let definitions = all().filter_map(|item| Some((item.name_node()?.id, item.clone()))).collect();
    let is_library =
        (0..modules.len()).map(|m| names.ancestors(m).any(|outer| outer == library)).collect();
    let mut collector = Collector {
        names,
        reader: Reader { own_macros },
        impls: Impls { names, definitions },
        made,
        graph: Graph { is_library, ..Graph::default() },
    };
    collector.module(0, false);
    collector.graph
}

struct Collector<'n, 'a> {
    names: &'n Names<'a>,
    reader: Reader<'a>,
    impls: Impls<'n, 'a>,
    made: Made,
    graph: Graph<'a>,
}

impl<'a> Collector<'_, 'a> {
    fn module(&mut self, module: ModuleId, is_conditional: bool) {
        for item in items(&self.names.modules[module].body.inner) {
            let is_conditional = is_conditional || item.conditions().next().is_some();
            match item.kind {
                ItemKind::Module => {
                    let body = item.body().map(|body| body.id);
                    if let Some(inner) =
                        self.names.modules.iter().position(|m| Some(m.body.id) == body)
                    {
                        self.module(inner, is_conditional);
                    }
                }
                ItemKind::Use if is_conditional => {
                    self.graph
                        .conditional_imports
                        .extend(leaves(item.use_tree()).iter().map(|leaf| leaf.id));
                }
                ItemKind::Use => {}
                _ => self.item(&item, module, is_conditional),
            }
        }
    }

    fn item(&mut self, item: &Item<'a>, module: ModuleId, is_conditional: bool) {
        let is_library = self.graph.is_library[module];
        let is_split = matches!(item.kind, ItemKind::Impl | ItemKind::Trait);
        let members =
            item.body().filter(|_| is_split).map(|body| items(&body.inner)).unwrap_or_default();
        let header = if item.kind == ItemKind::Impl {
            self.impls.header(item.rest, module)
        } else {
            Header::default()
        };
        let keeper = match item.kind {
            _ if !is_library || is_linked(item) => Keeper::Always,
            ItemKind::Impl if header.has_trait => Keeper::Header(header.types.clone()),
            ItemKind::Impl => Keeper::Members(header.types.clone()),
            ItemKind::MacroCall => {
                self.made.remove(&id_of(item)).map_or(Keeper::Always, Keeper::Products)
            }
            ItemKind::MacroRules => Keeper::Names(vec![(item.name(), Form::Macro)]),
            ItemKind::ExternBlock | ItemKind::ExternCrate => Keeper::Always,
            _ => {
                // A trait's methods and an enum's variants can be used without its name.
                let methods = members.iter().map(|member| (member.name(), Form::Member));
                let variants = item
                    .body()
                    .filter(|_| item.rest[0].is("enum"))
                    .map_or(&[][..], |body| &body.inner);
                let variants =
                    list(variants).filter_map(|variant| variant.iter().find_map(Node::name));
                let names = variants.chain([item.name()]).map(|name| (name, Form::Word));
                Keeper::Names(names.chain(methods).collect())
            }
        };
        let own = &item.nodes[..item.nodes.len() - usize::from(is_split)];
        let owner = self.push(item, own, module, keeper, None, is_conditional);

        for member in &members {
            let declared = self.impls.declaration(&header, member.name());
            self.graph.implemented.extend(declared.filter(|_| !is_library));
            let keeper = match declared {
                _ if !is_library || member.kind == ItemKind::MacroCall || is_linked(member) => {
                    Keeper::Always
                }
                Some(id) => Keeper::Declaration(id),
                None if header.has_trait || member.kind == ItemKind::Alias => Keeper::Always,
                None => Keeper::Names(vec![(member.name(), Form::Member)]),
            };
            self.push(member, member.nodes, module, keeper, Some(owner), is_conditional);
        }
    }

    fn push(
        &mut self,
        item: &Item,
        nodes: &'a [Node],
        module: ModuleId,
        keeper: Keeper<'a>,
        owner: Option<usize>,
        is_conditional: bool,
    ) -> usize {
        let own_name = item.name_node().filter(|_| item.kind != ItemKind::MacroCall);
        let has_body = item.kind == ItemKind::Function;
        let (signature, body) = nodes.split_at(nodes.len() - usize::from(has_body));
        let has_cfg = |group: &Node| group.holds(&["cfg", "cfg_attr", "cfg_select"]);
        let is_conditional = is_conditional || nodes.iter().any(has_cfg);
        // Where a conditional item is absent, another of its name may step in.
        let own_name = own_name.filter(|_| !is_conditional);
        self.graph.units.push(Unit {
            id: id_of(item),
            module,
            keeper,
            owner,
            signature: self.reader.read(signature, own_name),
            body: self.reader.read(body, None),
            is_conditional,
        });
        self.graph.units.len() - 1
    }
}

fn is_linked(item: &Item) -> bool {
    item.name() == "_" || LINKED.iter().any(|name| item.attribute(name).is_some())
}
