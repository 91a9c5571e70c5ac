//! The public Rust interface as it was released. A change that would break a program written against
//! it fails to compile here. Add what becomes public; never change or remove a line.

#![allow(dead_code, reason = "compiling it is the check")]

/// A type, the traits that it has, and its members. `variant` can be made by anyone, and `open` can
/// only be matched.
macro_rules! record {
    ($Type:ty: $first:ident $(+ $more:ident)*; $($members:tt)*) => {
        const _: () = {
            type Recorded = $Type;
            const fn has_traits<T: $first $(+ $more)*>() {}
            has_traits::<Recorded>();
            members!($($members)*);
        };
    };
}

macro_rules! members {
    () => {};
    (field $name:ident: $Field:ty; $($rest:tt)*) => {
        const _: fn(Recorded) -> $Field = |it| it.$name;
        members!($($rest)*);
    };
    (const $name:ident: $Value:ty; $($rest:tt)*) => {
        const _: $Value = Recorded::$name;
        members!($($rest)*);
    };
    (variant $name:ident; $($rest:tt)*) => {
        const _: Recorded = Recorded::$name;
        members!($($rest)*);
    };
    (variant $name:ident($Value:ty); $($rest:tt)*) => {
        const _: fn($Value) -> Recorded = Recorded::$name;
        members!($($rest)*);
    };
    (variant $name:ident { $($field:ident: $Field:ty),* }; $($rest:tt)*) => {
        const _: fn($($Field),*) -> Recorded = |$($field),*| Recorded::$name { $($field),* };
        members!($($rest)*);
    };
    (open $name:ident { $($field:ident: $Field:ty),* }; $($rest:tt)*) => {
        const _: fn(Recorded) -> Option<($($Field,)*)> = |it| match it {
            Recorded::$name { $($field,)* .. } => Some(($($field,)*)),
            _ => None,
        };
        members!($($rest)*);
    };
    (async fn $name:ident() -> $Output:ty; $($rest:tt)*) => {
        async fn $name() -> $Output {
            Recorded::$name().await
        }
        members!($($rest)*);
    };
    (fn $name:ident($($argument:ident: $Argument:ty),*) $(-> $Output:ty)?; $($rest:tt)*) => {
        fn $name($($argument: $Argument),*) $(-> $Output)? {
            Recorded::$name($($argument),*)
        }
        members!($($rest)*);
    };
}

mod engine;
mod pattern;
mod render;
mod scene;
