//! The reasons for which a *unit* stays in a bundle. A unit is an item, or a member of an impl or a
//! trait. Each rule has an example here, and a test of its name in `tests.rs`. `rules/` decides
//! where each applies.

/// Why a unit stays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// It is the binary's own.
    /// ```text
    /// fn main() {}
    /// fn spare() {}                       // stays
    /// mod deps { fn spare() {} }          // goes
    /// ```
    Solution,
    /// Cargo's build can run it.
    /// ```text
    /// fn main() { A.len() }
    /// impl A { fn len(&self) {} }         // stays
    /// impl B { fn len(&self) {} }         // goes
    /// ```
    Runs,
    /// Only the linker uses it. One for another platform stays only if its crate does.
    /// ```text
    /// fn main() {}
    /// #[global_allocator] static HEAP: Bump = Bump;   // stays
    /// static SPARE: Bump = Bump;                      // goes
    /// ```
    Linker,
    /// A path in kept code leads to it. The paths in a macro's rules count where it is called.
    /// ```text
    /// fn main() { a::LIMIT }
    /// mod a { const LIMIT: u8 = 1; }      // stays
    /// mod b { const LIMIT: u8 = 2; }      // goes
    /// ```
    Named,
    /// It is the impl or the trait of a member that stays.
    /// ```text
    /// fn main() { A.len() }
    /// impl A { fn len(&self) {} }         // stays
    /// impl A { fn pop(&self) {} }         // goes
    /// ```
    Owner,
    /// It is a member of a kept type or trait, and code uses its name that the check cannot
    /// follow: unchecked code for a function, and any code for a constant.
    /// ```text
    /// fn never_runs() { x.len() }
    /// impl Kept { fn len(&self) {} }      // stays
    /// impl Kept { fn pop(&self) {} }      // goes
    /// ```
    MaybeCalled,
    /// It is a trait that is in scope where one of its members may be called.
    /// ```text
    /// fn never_runs() { 1.twice() }
    /// trait A { fn twice(self); }                 // stays
    /// mod other { trait B { fn twice(self); } }   // goes
    /// ```
    TraitInScope,
    /// A kept impl and its trait must agree on it. Of std's traits we keep every member.
    /// ```text
    /// trait Shape { fn sides(&self); fn area(&self); }    // `area` goes
    /// impl Shape for A { fn sides(&self) { runs } .. }
    /// impl Shape for B { fn sides(&self) {} .. }          // `sides` stays, if this impl does
    /// ```
    Required,
    /// It is an impl whose trait and types all stay, and that can matter without running.
    /// ```text
    /// fn main() { Kept }
    /// impl Eq for Kept {}                 // stays
    /// impl Add for Kept { fn add .. }     // goes: if it were used, it would run
    /// ```
    ImplMayApply,
    /// It is an impl for types that are in use, and code that never runs may need it.
    /// ```text
    /// fn never_runs(x: u8) { x.twice() }
    /// impl Twice for u8 { .. }            // stays
    /// impl Twice for i16 { .. }           // goes: nothing says `i16`
    /// ```
    ImplForUncheckedCode,
    /// It is an impl of a trait or for a type that code for another platform names.
    /// ```text
    /// #[cfg(windows)] fn f(x: impl Twice) {}
    /// impl Twice for u8 { .. }            // stays
    /// impl Twice for i16 { .. }           // stays too
    /// ```
    ImplForOtherPlatform,
    /// We cannot see what it defines, so it stays with its crate, its module or its owner.
    /// ```text
    /// fn main() { kit::f() }
    /// unknown_macro!(x);                  // stays
    /// const _: () = { impl A for B {} };  // stays
    /// ```
    Opaque,
    /// It is a macro call that stays as it is written: all that it makes is needed, or the check
    /// could not tell if we expanded it wrongly. Otherwise the needed items replace it.
    /// ```text
    /// fn main() { (A, B, C) }
    /// unit!(A, B);                        // stays
    /// unit!(C, D);                        // becomes `struct C;`
    /// ```
    WholeCall,
    /// It is a macro call that stays because the needed items that it makes would be much longer.
    /// ```text
    /// fn main() { (A, B, C) }
    /// macro_rules! long { .. }
    /// long!(A, B, C, D);                  // stays, though `D` is not needed
    /// ```
    ShorterCall,
    /// It is made by a macro call that stays.
    /// ```text
    /// fn main() { #[cfg(windows)] A }
    /// #[cfg(windows)] unit!(A, B: Field);
    /// struct Field;                       // stays, since `B` does
    /// ```
    Product,
    /// The check has missed its name in an earlier cut.
    /// ```text
    /// fn f() { if FAST { .. } else { self.slow() } }
    /// // rustc: no method named `slow`
    /// impl A { fn slow(&self) {} }        // stays in the next cut
    /// ```
    Restored,
}
